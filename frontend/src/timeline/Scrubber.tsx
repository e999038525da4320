import { dayOf, endOfDay } from "../lib/days";
import { datePart, fullDate } from "../lib/format";
import { along, type Line, percent, ticksOf } from "./span";

interface Props {
  line: Line;
  day: number;
  at?: string;
  onChange: (day: number) => void;
}

/** A chart of when memories began, under a real slider, which the keyboard and screen readers know. */
export function Scrubber({ line, day, at, onChange }: Props) {
  const tallest = Math.max(...line.bars, 1);
  const cursor = along(line, at);
  return (
    <div className="scrubber">
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={fullDate(endOfDay(day))}
        min={dayOf(line.from)}
        max={dayOf(line.to)}
        value={day}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <div className="scrubber-bars">
        {line.bars.map((began, i) => (
          <span
            key={i}
            className={i / line.bars.length <= cursor ? "reached" : undefined}
            style={{ height: began ? `max(3px, ${percent(Math.sqrt(began / tallest))})` : 0 }}
          />
        ))}
      </div>
      <div className="scrubber-cursor" style={{ left: percent(cursor) }} />
      <div className="scrubber-ticks soft" aria-hidden>
        {ticksOf(line).map(
          ({ time, unit }) =>
            along(line, time) < 0.94 && (
              <span key={time} style={{ left: percent(along(line, time)) }}>
                {datePart(time, unit === "month" && new Date(time).getMonth() === 0 ? "year" : unit)}
              </span>
            ),
        )}
      </div>
    </div>
  );
}
