import { useState } from "react";
import { act } from "../api/act";
import { api, result, type Schemas } from "../api/client";
import { useStatus } from "../api/queries";
import { useGet } from "../api/read";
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
    undo: () => result(api.POST("/v1/curator/tidy/undo", { body: {} })),
  };
}

/** Offers to archive what an earlier release's rules drew, until the user accepts or declines. */
export function TidyOffer() {
  const offered = !!useStatus().data?.untouched;
  const offer = useGet("/v1/curator/tidy", {}, { enabled: offered }).data;
  const [busy, setBusy] = useState(false);
  if (!offered || !offer?.count) return null;

  const accept = async () => {
    setBusy(true);
    await act(tidy, tidied);
    setBusy(false);
  };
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
        <p className="soft">Cairn can archive them and read your conversations again. You can undo it.</p>
        <div className="inline">
          <Button disabled={busy} onClick={accept}>
            Archive {memories(offer.count)}
          </Button>
          <Button
            variant="quiet"
            disabled={busy}
            onClick={() => act(decline, () => ({ message: "Kept", detail: "Cairn will not ask again." }))}
          >
            Keep them, and do not ask again
          </Button>
        </div>
      </div>
    </Section>
  );
}
