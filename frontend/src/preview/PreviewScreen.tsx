import { ShieldBan } from "lucide-react";
import { ApiError, type Schemas } from "../api/client";
import { keepLastAnswer, useAsk } from "../api/read";
import { enterList } from "../lib/arrows";
import { endOfDay } from "../lib/days";
import { useKept } from "../lib/useKept";
import { useSettled } from "../lib/useSettled";
import { SearchField } from "../list/SearchField";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { type Asking, AskingBar, useAsking } from "./Asking";
import { Context } from "./Context";
import { Ranking } from "./Ranking";
import "./preview.css";

const typingPauseMs = 120;
const rankedShown = 50;

function requestOf(query: string, { client, place, clock, day, budget, strategy }: Asking): Schemas["RecallRequest"] {
  return {
    query,
    budget,
    strategy,
    explain: true,
    limit: rankedShown,
    ...(client ? { as_client: client, folder: place || undefined } : { blocks: place ? [place] : undefined }),
    ...(clock && { [clock]: endOfDay(day) }),
  };
}

export function PreviewScreen({ id }: { id: string }) {
  const [typed, setTyped] = useKept("question", "");
  const query = useSettled(typed.trim(), typingPauseMs);
  const [asking, setAsking] = useAsking(id);
  const recalled = useAsk("/v1/recall", requestOf(query, asking), keepLastAnswer);

  return (
    <Page title="Preview" note="See what an AI tool would be given" layout="fill">
      <div className="bar preview-question">
        <SearchField label="Ask as a tool would" autoFocus value={typed} onChange={setTyped} onKeyDown={enterList} />
      </div>
      <AskingBar asking={asking} onChange={setAsking} />
      {recalled.error instanceof ApiError && recalled.error.code === "denied" ? (
        <Placeholder icon={<ShieldBan />} title="This tool would be refused">
          <p role="status">{recalled.error.message}</p>
          <a className="button" href="#/clients">
            Open Clients
          </a>
        </Placeholder>
      ) : (
        <Loaded query={recalled} what="the context">
          {(found) => (
            <div className="preview">
              <Ranking query={query} found={found} />
              <Context found={found} />
            </div>
          )}
        </Loaded>
      )}
    </Page>
  );
}
