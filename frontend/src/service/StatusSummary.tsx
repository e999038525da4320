import { KeyRound, TriangleAlert } from "lucide-react";
import { useStatus } from "../api/queries";
import { progressOf } from "./progress";
import "./status.css";

/** The foot of the sidebar: background work, and whatever the user should know. Each line opens the details. */
export function StatusSummary({ onOpen }: { onOpen: () => void }) {
  const { data: status } = useStatus();
  if (!status) return null;
  const progress = progressOf(status);
  const wordsOnly = status.embedder.state === "unavailable" || status.embedder.state === "off";
  const notices = [
    { shown: wordsOnly, icon: <TriangleAlert />, text: "Search by words only" },
    { shown: status.index.set_aside > 0, icon: <TriangleAlert />, text: "Some items not indexed" },
    { shown: status.vault.key === "key-file", icon: <KeyRound />, text: "No passphrase is set" },
  ];

  return (
    <div className="status-summary">
      {progress && (
        <div className="status-progress">
          {progress.label}
          {progress.share !== undefined && <progress aria-label={progress.label} value={progress.share} />}
          {progress.amount}
        </div>
      )}
      {notices
        .filter((notice) => notice.shown)
        .map(({ icon, text }) => (
          <button key={text} type="button" className="sidebar-row status-notice" onClick={onOpen}>
            {icon}
            <span className="truncated">{text}</span>
          </button>
        ))}
      <button type="button" className="sidebar-row" onClick={onOpen}>
        <span className="status-dot" />
        <span className="truncated">{status.capture_paused ? "Capture is paused" : "Serving your AI tools"}</span>
      </button>
    </div>
  );
}
