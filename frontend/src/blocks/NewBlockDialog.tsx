import { type SyntheticEvent, useState } from "react";
import { useCreateBlock } from "../api/mutations";
import { Dialog, FormError } from "../ui/Dialog";
import { TextField } from "../ui/Field";

export function NewBlockDialog({ onCreated, onClose }: { onCreated: (id: string) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const create = useCreateBlock();
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    create.mutate(
      { name, description },
      {
        onSuccess: (block) => {
          onCreated(block.id);
          onClose();
        },
      },
    );
  };

  return (
    <Dialog title="New Block" onClose={onClose}>
      <form onSubmit={submit} autoComplete="off">
        <div className="dialog-body">
          <p className="soft">
            A Block is one part of your life, such as work or a project. An AI tool sees only the Blocks that you grant
            it.
          </p>
          <TextField label="Name" value={name} onChange={setName} />
          <TextField label="Description (optional)" value={description} onChange={setDescription} />
          <FormError error={create.error} />
        </div>
        <div className="dialog-actions">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary" disabled={!name.trim() || create.isPending}>
            Create Block
          </button>
        </div>
      </form>
    </Dialog>
  );
}
