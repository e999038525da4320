import { useClientTitle } from "../clients/clients";
import { href } from "../frame/router";
import { ago, counted } from "../lib/format";
import { FormError } from "../ui/Dialog";
import { Badge } from "../ui/Marks";
import { Part } from "./Part";
import { type Memory, useReaders } from "./queries";

const rightNames = { read: "Can read", write: "Can edit", none: "No access now" };

export function Readers({ memory }: { memory: Memory }) {
  const { data: readers, error } = useReaders(memory.id);
  const titleOf = useClientTitle();
  return (
    <Part title="Who can read it">
      <FormError error={error} />
      {readers?.length === 0 && (
        <p className="soft">
          Only you.{" "}
          {memory.state !== "forgotten" && (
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
              <Badge>{rightNames[right]}</Badge>
            </li>
          ))}
        </ul>
      )}
    </Part>
  );
}
