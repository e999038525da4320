import { act } from "../api/act";
import { api, result, type Schemas } from "../api/client";
import { useStatus } from "../api/queries";
import { useGet } from "../api/read";
import { ask } from "../frame/ask";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Section } from "../ui/Page";

const memories = (n: number) => counted(n, "memory", "memories");
const tidy = () => result(api.POST("/v1/curator/tidy", { body: {} }));
const decline = () => result(api.POST("/v1/curator/tidy/decline", { body: {} }));

function tidied({ archived, restored }: Schemas["Tidied"]) {
  const back = restored.length > 0 ? `${memories(restored.length)} that they had replaced came back. ` : "";
  return {
    message: `${memories(archived.length)} archived`,
    detail: `${back}Your conversations are being read again.`,
  };
}

/** Offers to archive what an earlier release's rules drew, until the user accepts or declines. */
export function TidyOffer() {
  const offered = !!useStatus().data?.untouched;
  const offer = useGet("/v1/curator/tidy", {}, { enabled: offered }).data;
  if (!offered || !offer?.count) return null;

  const accept = () =>
    ask({
      title: `Archive ${memories(offer.count)}?`,
      text: "Undo cannot take this back. You can restore them later from each Block’s list, under the state Archived.",
      action: "Archive",
      onSubmit: tidy,
      tell: tidied,
    });
  return (
    <Section title="Tidy up old memories">
      <div className="card padded home-tidy">
        <p>
          An earlier release's rules kept much that is of no use. They made {memories(offer.count)} that nobody has
          touched, such as:
        </p>
        <ul>
          {offer.examples.map(({ id, text }) => (
            <li key={id} className="truncated" dir="auto">
              {text}
            </li>
          ))}
        </ul>
        <p className="soft">Cairn can archive them and read your conversations again.</p>
        <div className="inline">
          <Button onClick={accept}>Archive {memories(offer.count)}</Button>
          <Button
            variant="quiet"
            onClick={() => act(decline, { message: "Kept the old memories", detail: "Cairn will not ask again." })}
          >
            Keep them, and do not ask again
          </Button>
        </div>
      </div>
    </Section>
  );
}
