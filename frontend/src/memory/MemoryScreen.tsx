import type { Schemas } from "../api/client";
import { BlockCrumb } from "../blocks/BlockCrumb";
import { useCommands } from "../frame/commands";
import { labelOf } from "../items/item";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { ActionButtons, useActions } from "./actions";
import { MemoryAside, MemoryStory, Standing, Statement } from "./MemoryView";
import { useExplanation } from "./queries";
import { Sealed } from "./Sealed";

export function MemoryScreen({ id }: { id: string }) {
  const query = useExplanation(id);
  const memory = query.data?.memory;
  const actions = useActions(memory ? [{ ...memory, kind: "memory" }] : []);
  useCommands(actions.all);
  return (
    <Page
      title={memory ? labelOf(memory) : "Memory"}
      before={memory && <BlockCrumb id={memory.block_id} />}
      note={memory && <Standing of={memory} />}
      actions={<ActionButtons actions={actions} />}
      layout="wide"
    >
      <Loaded<Schemas["Explanation"]> query={query} what="this memory">
        {(why) => (
          <div className="memory-page">
            <div>
              {why.memory.sealed ? (
                <Sealed key={id} id={why.memory.id} />
              ) : (
                <Statement text={why.memory.text} tags={why.memory.tags} />
              )}
              <MemoryStory why={why} />
            </div>
            <div>
              <MemoryAside memory={why.memory} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
