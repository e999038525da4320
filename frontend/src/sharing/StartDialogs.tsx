import { useState } from "react";
import { api, at, type Block, result, type Schemas } from "../api/client";
import { idOption } from "../blocks/block";
import { openDialog } from "../frame/dialogs";
import { Checkbox, Select, TextArea, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/Toasts";
import { useHubFields, usePlaceFields } from "./PlaceFields";
import { SharePreview, useSharePreview } from "./SharePreview";

export const openCreate = (blocks: Block[]) => openDialog(<Create blocks={blocks} />);
export const openJoin = () => openDialog(<Join />);
export const openFollow = () => openDialog(<Follow />);

function Create({ blocks }: { blocks: Block[] }) {
  const [block, setBlock] = useState(blocks[0]?.id ?? "");
  const [name, setName] = useState("");
  const [all, setAll] = useState(false);
  const [hubKey, setHubKey] = useState("");
  const { place, given, onHub, fields } = usePlaceFields(
    "In Dropbox, Syncthing or a network drive. Only members can read what Cairn puts there.",
  );
  const preview = useSharePreview(block, { all });
  const submit = async () => {
    const body = { ...place, name: name.trim(), all, hub_key: onHub ? hubKey.trim() : "" };
    const share = await result(api.PUT("/v1/shares/{ref}", { ...at(block), body }));
    toast({ message: `${share.block} is shared. Invite someone next.` });
  };
  const previewed = preview.isSuccess && !preview.isPlaceholderData;
  return (
    <FormDialog title="Share a Block" action="Share" disabled={!given || !previewed} onSubmit={submit}>
      <div className="field-row">
        <Select label="Block" options={blocks.map(idOption)} value={block} onChange={setBlock} />
        <TextField label="Your name" placeholder="Your user name" value={name} onChange={setName} />
      </div>
      {fields}
      {onHub && <HubKeyField value={hubKey} onChange={setHubKey} />}
      <Checkbox label="Also share its private memories, and new ones" checked={all} onChange={setAll} />
      <SharePreview query={preview} who="Other members get" />
    </FormDialog>
  );
}

function HubKeyField(field: { value: string; onChange: (value: string) => void }) {
  return <TextField label="Hub key" dir="ltr" placeholder="From a colleague, unless this vault has it" {...field} />;
}

/** Which Block takes what is shared with this vault. */
function useLandingFields() {
  const [block, setBlock] = useState("");
  const [merge, setMerge] = useState(false);
  const fields = (
    <>
      <TextField label="Its name here" placeholder="The name it was shared under" value={block} onChange={setBlock} />
      <Checkbox
        label="Merge with my Block of that name. Members get what is not private in it."
        checked={merge}
        onChange={setMerge}
      />
    </>
  );
  return { landing: { block: block.trim(), merge }, fields };
}

function Join() {
  const [invitation, setInvitation] = useState("");
  const { place, fields } = usePlaceFields("Leave it empty if it is at the same path as the inviter’s.");
  const { landing, fields: landingFields } = useLandingFields();
  const submit = async () => {
    const share = await result(api.POST("/v1/sharing/join", { body: { invitation, ...place, ...landing } }));
    toast({ message: `Joined ${share.block} as ${share.name}` });
  };
  return (
    <FormDialog title="Join a Block" action="Join" disabled={!invitation.trim()} onSubmit={submit}>
      <TextArea label="Invitation" rows={3} placeholder="cairn1-…" value={invitation} onChange={setInvitation} />
      {fields}
      {landingFields}
    </FormDialog>
  );
}

function Follow() {
  const { place, fields } = useHubFields();
  const [hubKey, setHubKey] = useState("");
  const submit = async () => {
    const hub = { ...place, hub_key: hubKey.trim() };
    const { blocks } = await result(api.POST("/v1/sharing/published", { body: hub }));
    const others = blocks.filter((block) => !block.here);
    if (!others.length) throw new Error("Nothing is published under this key that you do not have already.");
    openDialog(<ChoosePublished hub={hub} blocks={others} />);
  };
  return (
    <FormDialog title="Follow a Block" action="Find Blocks" disabled={!place.hub} onSubmit={submit}>
      <p>Keep a copy of what a Block publishes to everyone on a team hub, without joining it.</p>
      <div className="field-row">{fields}</div>
      <HubKeyField value={hubKey} onChange={setHubKey} />
    </FormDialog>
  );
}

type ChooseProps = { hub: Schemas["HubRequest"]; blocks: Schemas["PublishedBlock"][] };

function ChoosePublished({ hub, blocks }: ChooseProps) {
  const [published, setPublished] = useState(blocks[0]?.id ?? "");
  const { landing, fields } = useLandingFields();
  const submit = () => result(api.POST("/v1/sharing/follow", { body: { ...hub, ...landing, published } }));
  return (
    <FormDialog title="Follow a Block" action="Follow" onSubmit={submit}>
      <Select
        label="Published Block"
        options={blocks.map(({ id, name, founder }): [string, string] => [id, `${name}, by ${founder}`])}
        value={published}
        onChange={setPublished}
      />
      {fields}
    </FormDialog>
  );
}
