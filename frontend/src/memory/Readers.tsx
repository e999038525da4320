import { useClientTitle } from "../clients/clients";
import { openDialog } from "../frame/dialogs";
import { href } from "../frame/router";
import { ago, counted } from "../lib/format";
import { Button } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Badge } from "../ui/Marks";
import { AccessDialog } from "./AccessDialog";
import { type Visibility, visibilityName, visibilityNotes } from "./access";
import { openEchoes } from "./echoes";
import { Part } from "./Part";
import { type Memory, useReaders } from "./queries";

const rightNames = { read: "Can read", write: "Can edit", none: "No access now", denied: "Denied" };

export function Readers({ memory }: { memory: Memory }) {
  const { data, error } = useReaders(memory.id);
  const { visibility, audience, sealed, denied_clients: denied = [] } = memory;
  const unlisted = denied.filter((name) => !data?.some(({ client }) => client === name));
  const readers = data && [
    ...data,
    ...unlisted.map((client) => ({ client, right: "none", reads: 0, last_read: undefined }) as const),
  ];
  const change = () => openDialog(<AccessDialog memory={memory} />);
  const moved = memory.history?.some((version) => version.block_id !== memory.block_id);
  const withheld = memory.state === "forgotten" || sealed || denied.length > 0 || moved;
  const titleOf = useClientTitle();
  return (
    <Part
      title="Who can read it"
      action={
        <Button size="small" variant="quiet" aria-label="Change who can get it" onClick={change}>
          Change
        </Button>
      }
    >
      <p title={visibilityNotes[visibility as Visibility]}>
        {visibilityName(visibility)}
        {audience && ` with ${audience.join(", ")}`}
        {sealed && ", sealed"}
      </p>
      {withheld && (
        <p>
          <Button size="small" onClick={() => openEchoes(memory.id)}>
            See what repeats it
          </Button>
        </p>
      )}
      <FormError error={error} />
      {readers?.length === 0 && (
        <p className="soft">
          {visibility === "private" ? "Only you." : "No AI tool."}{" "}
          {memory.state !== "forgotten" && !sealed && (
            <a className="link" href={href("clients")}>
              Give a tool access
            </a>
          )}
        </p>
      )}
      {readers && readers.length > 0 && (
        <ul className="readers">
          {readers.map(({ client, right, reads, last_read }) => (
            <li key={client} className="inline">
              <div className="grow">
                <p className="truncated">{titleOf(client)}</p>
                {last_read && (
                  <p className="soft">
                    Read {reads === 1 ? "once," : `${counted(reads, "time")}, last`} {ago(last_read)}
                  </p>
                )}
              </div>
              <Badge>{rightNames[denied.includes(client) ? "denied" : right]}</Badge>
            </li>
          ))}
        </ul>
      )}
    </Part>
  );
}
