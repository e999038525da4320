import { useQuery } from "@tanstack/react-query";
import { Eraser, FolderInput } from "lucide-react";
import { useAct } from "../api/act";
import { api, result, type Schemas } from "../api/client";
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
  const act = useAct();
  const titleOf = useClientTitle();
  const target = { params: { path: { ref: id } } };
  const query = useQuery({
    queryKey: ["conversation", id],
    queryFn: async ({ signal }) => {
      const [trail, { messages }] = await Promise.all([
        result(api.GET("/v1/conversations/{ref}/trace", { ...target, signal })),
        result(api.GET("/v1/messages", { params: { query: { conversation: id, work: true } }, signal })),
      ]);
      return { trail, messages };
    },
    gcTime: 0,
  });
  const trail = query.data?.trail;

  const moveTo = (block: string) => result(api.POST("/v1/conversations/{ref}/move", { ...target, body: { block } }));
  const move =
    ({ block: from, conversation }: Schemas["Trail"]) =>
    () => {
      const onMove = (to: string) =>
        act(
          () => moveTo(to),
          () => ({
            message: `Moved to ${to}`,
            detail: "What was learnt from it went too.",
            undo: () => moveTo(conversation.block_id),
          }),
        );
      openDialog((close) => <MoveDialog from={[from]} onMove={onMove} onClose={close} />);
    };
  const erase = () => openErase({ what: "this conversation", aim: { kind: "conversation", target: id } });
  useCommands([
    trail && { title: "Move the conversation…", icon: FolderInput, section: "Selection", keys: "m", run: move(trail) },
    trail && { title: "Erase the conversation…", icon: Eraser, section: "Selection", run: erase },
  ]);

  return (
    <Page
      title={trail?.conversation.title || "Conversation"}
      layout="fill"
      before={trail && <BlockCrumb id={trail.conversation.block_id} tab="conversations" />}
      note={trail && `${titleOf(sourceOf(trail.conversation))} · ${sizeOf(query.data?.messages ?? [])}`}
      actions={
        trail && (
          <>
            <Button icon={FolderInput} onClick={move(trail)}>
              Move…
            </Button>
            <Button icon={Eraser} onClick={erase}>
              Erase…
            </Button>
          </>
        )
      }
    >
      <Loaded query={query} what="this conversation">
        {(data) => <Transcript {...data} />}
      </Loaded>
    </Page>
  );
}
