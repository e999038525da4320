import type { Schemas } from "../api/client";
import { speakerOf } from "../items/item";
import { fullDate } from "../lib/format";

export function EchoLine({ echo }: { echo: Schemas["Echo"] }) {
  const who = echo.kind === "memory" ? "A memory" : speakerOf(echo);
  return (
    <span className="echo grow">
      <span dir="auto">{echo.text}</span>
      <span className="soft">
        {[who, fullDate(echo.time), echo.source && "its source"].filter(Boolean).join(" · ")}
      </span>
    </span>
  );
}

interface EchoChoicesProps {
  label: string;
  echoes: Schemas["Echo"][];
  ticked: (id: string) => boolean;
  onTick: (id: string, ticked: boolean) => void;
}

/** A list of echoes to tick. */
export function EchoChoices({ label, echoes, ticked, onTick }: EchoChoicesProps) {
  return (
    <ul className="card echoes" aria-label={label}>
      {echoes.map((echo) => (
        <li key={echo.id}>
          <label className="check">
            <input
              type="checkbox"
              checked={ticked(echo.id)}
              onChange={(event) => onTick(echo.id, event.target.checked)}
            />
            <EchoLine echo={echo} />
          </label>
        </li>
      ))}
    </ul>
  );
}
