import type { Schemas } from "../api/client";
import { useFoundProjects } from "../api/machine";
import { useGet } from "../api/read";
import { counted, size } from "../lib/format";
import { ModelRow } from "../settings/ModelRow";
import type { Model } from "../settings/models";

type Offer = Schemas["ChatOffer"];

function roughly(seconds: number) {
  if (seconds < 60) return counted(seconds, "second");
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour");
}

/** The histories are not in the vault yet, so those on disk count too. */
function timeToRead(offer: Offer, found?: { ages: number[]; partial: boolean }) {
  const { conversations, days, seconds_each, seconds_first } = offer;
  const n = Math.max(conversations, found?.ages.filter((age) => !days || age < days).length ?? 0);
  const after = `after a self-test of ${roughly(seconds_first)}`;
  if (!n)
    return `Each conversation takes it about ${roughly(seconds_each)} on one processor core, in the background, ${after}.`;
  const which = `${counted(n, "conversation")}${days ? ` of the last ${counted(days, "day")}` : ""}`;
  const time = `${found?.partial ? "at least" : "about"} ${roughly(seconds_first + n * seconds_each)}`;
  return `Reading your ${which} will take ${time} on one processor core, in the background.`;
}

/** The default chat model, with what it costs on this computer. Nothing is fetched unless the user asks. */
export function ChatOffer({ model }: { model: Model }) {
  const found = useFoundProjects().data;
  const offer = useGet("/v1/curator/chat-offer").data;
  return (
    <ModelRow model={model} purpose="Notices changed facts and writes summaries" reread>
      {!model.installed &&
        `A download of ${size(model.download_bytes)}, which takes ${size(model.disk_bytes)} on disk. `}
      {offer && timeToRead(offer, found)}
      {offer?.too_little_memory && (
        <strong className="form-error">
          {" "}
          This computer has only {size(offer.machine_memory_bytes)} of memory, so it may slow everything else or fail to
          load.
        </strong>
      )}
    </ModelRow>
  );
}
