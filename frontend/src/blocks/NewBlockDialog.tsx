import { useState } from "react";
import { showOwnChange } from "../api/cache";
import { api, result } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { href, navigate } from "../frame/router";
import { TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";

export const openNewBlock = () => openDialog(<NewBlockDialog onCreated={(id) => navigate(href("blocks", id))} />);

export function NewBlockDialog({ onCreated }: { onCreated?: (id: string) => void }) {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const create = async () => {
    const created = await result(api.POST("/v1/blocks", { body: { name, description } }));
    await showOwnChange();
    onCreated?.(created.id);
    return created;
  };
  return (
    <FormDialog title="New Block" action="Create Block" disabled={!name.trim()} onSubmit={create}>
      <p className="soft">
        A Block is one part of your life, such as work or a project. An AI tool sees only the Blocks that you grant it.
      </p>
      <TextField label="Name" value={name} onChange={setName} />
      <TextField label="Description (optional)" value={description} onChange={setDescription} />
    </FormDialog>
  );
}
