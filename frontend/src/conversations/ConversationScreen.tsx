import { Eraser, FolderInput } from "lucide-react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";
import { BlockCrumb } from "../blocks/BlockCrumb";
import { useClientTitle } from "../clients/clients";
import { openErase } from "../erase/EraseDialog";
import { useCommands } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import { counted } from "../lib/format";
import { MoveDialog } from "../memory/BulkDialogs";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { stepsOf } from "../work/steps";
import { sourceOf } from "./ConversationList";
import { Transcript } from "./Transcript";

function sizeOf(messages: Schemas["MessageInfo"][]): string {
  const work = messages.filter((message) => message.work);
  const steps = work.flatMap(({ text }) => stepsOf(text)).length;
  const said = counted(messages.length - work.length, "message");
  return steps ? `${said} · ${counted(steps, "step")}` : said;
}

export function ConversationScreen({ id }: { id: string }) {
  const titleOf = useClientTitle();
  const target = at(id);
  const trace = useGet("/v1/conversations/{ref}/trace", target.params, { gcTime: 0 });
  const said = useGet("/v1/messages", { query: { conversation: id, work: true } }, { gcTime: 0 });
  const trail = said.data && trace.data;

  const moveTo = (block: string) =>
    act(() => result(api.POST("/v1/conversations/{ref}/move", { ...target, body: { block } })), {
      message: `Conversation moved to ${block}`,
      detail: "What was learnt from it went too.",
    });
  const move = (from: string) => () => openDialog(<MoveDialog from={[from]} onMove={moveTo} />);
  const erase = () => openErase({ what: "this conversation", aim: { kind: "conversation", target: id } });
  useCommands([
    trail && {
      title: "Move the conversation…",
      icon: FolderInput,
      section: "Selection",
      keys: "m",
      run: move(trail.block),
    },
    trail && { title: "Erase the conversation…", icon: Eraser, section: "Selection", run: erase },
  ]);

  return (
    <Page
      title={trail?.conversation.title || "Conversation"}
      layout="fill"
      before={trail && <BlockCrumb id={trail.conversation.block_id} tab="conversations" />}
      note={trail && `${titleOf(sourceOf(trail.conversation))} · ${sizeOf(said.data?.messages ?? [])}`}
      actions={
        trail && (
          <>
            <Button icon={FolderInput} onClick={move(trail.block)}>
              Move…
            </Button>
            <Button icon={Eraser} onClick={erase}>
              Erase…
            </Button>
          </>
        )
      }
    >
      <Loaded query={trace.error ? { ...trace, data: undefined } : said} what="this conversation">
        {({ messages }) => trail && <Transcript trail={trail} messages={messages} />}
      </Loaded>
    </Page>
  );
}
