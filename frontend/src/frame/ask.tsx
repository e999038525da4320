import { FormDialog, type FormProps } from "../ui/FormDialog";
import { openDialog } from "./dialogs";

type Question<Done> = Omit<FormProps<Done>, "children"> & { text: string };

/** Asks before a change that cannot be undone, or that does more than it seems to. */
export function ask<Done>({ text, ...form }: Question<Done>) {
  openDialog(
    <FormDialog {...form}>
      <p className="question">{text}</p>
    </FormDialog>,
  );
}
