import { ChevronRight, HardDrive, KeyRound } from "lucide-react";
import { useStatus } from "../api/queries";
import { href } from "../frame/router";
import { Section } from "../ui/Page";
import "./keys.css";

/** Stays on Home until the vault would outlast this computer. */
export function LossWarning() {
  const keys = useStatus().data?.keys;
  if (!keys) return null;
  const steps = [
    !keys.recovery_saved_at && {
      path: "keys",
      icon: KeyRound,
      title: "Save your recovery key",
      note: "The only way in if the key is lost",
    },
    !keys.snapshot_off_disk && {
      path: "snapshots",
      icon: HardDrive,
      title: "Keep a snapshot off this disk",
      note: "The only copy if the disk fails",
    },
  ].filter((step) => !!step);
  if (!steps.length) return null;

  return (
    <Section title="Not yet safe from loss">
      <div className="card home-matters keys-warning">
        {steps.map(({ path, icon: Icon, title, note }) => (
          <a key={path} className="card-row pressable" href={href(path)}>
            <Icon />
            <span className="card-row-title">{title}</span>
            <span className="grow soft truncated">{note}</span>
            <ChevronRight />
          </a>
        ))}
      </div>
    </Section>
  );
}
