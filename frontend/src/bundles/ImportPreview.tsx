import type { ImportedBundle } from "../api/desktop";
import { count, counted, fullTime } from "../lib/format";
import { Badge, Caution } from "../ui/Marks";

const memories = (n: number) => counted(n, "memory", "memories");

function consequences({ blocks, rules, settings, left_out, redacted }: ImportedBundle): string[] {
  const secrets = Object.values(redacted).reduce((sum, n) => sum + n, 0);
  return [
    ...blocks.flatMap(({ name, added, core, readers, visibility, message_days }) => [
      visibility !== undefined && `New memories in ${name} would be ${visibility}.`,
      message_days !== undefined && `Messages in ${name} would be erased after ${counted(message_days, "day")}.`,
      added > 0 && readers.length > 0 && `${readers.join(", ")} can read what goes into ${name}.`,
      core > 0 && `${memories(core)} would join the core of ${name}, as far as there is room.`,
    ]),
    rules + settings > 0 && `It also brings ${counted(rules, "project rule")} and ${counted(settings, "setting")}.`,
    ...Object.entries(left_out).map(([reason, n]) => `${count(n)} left out: ${reason}.`),
    secrets > 0 && `${counted(secrets, "passage")} would be removed, as secrets or personal data.`,
  ].filter((line) => line !== false);
}

export function ImportPreview({ preview }: { preview: ImportedBundle }) {
  const { bundle, blocks, archived, removed } = preview;
  return (
    <>
      <p>
        Verified. Exported {fullTime(bundle.created_at)}
        {bundle.narrowed_by && `, filtered by ${bundle.narrowed_by.join(" and ")}`}
        {bundle.redacted && ", without personal data"}.
      </p>
      <table className="table bundles-preview">
        <thead>
          <tr>
            <th>Block</th>
            <th className="numeric">Memories</th>
            <th className="numeric">Messages</th>
            <th className="numeric">Updated</th>
            <th className="numeric">Already here</th>
          </tr>
        </thead>
        <tbody>
          {blocks.map((block, i) => (
            <tr key={i}>
              <td>
                <bdi>{block.name}</bdi> {block.new && <Badge tone="accent">New</Badge>}{" "}
                {block.deleted && <Badge>Deleted</Badge>}
              </td>
              {[block.memories, block.messages, block.updated, block.known].map((n, column) => (
                <td key={column} className="numeric">
                  {count(n)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {archived + removed > 0 && (
        <Caution>
          It archives {memories(archived)} and removes {counted(removed, "message")} that the bundle lacks.
        </Caution>
      )}
      <div className="soft">
        {consequences(preview).map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
    </>
  );
}
