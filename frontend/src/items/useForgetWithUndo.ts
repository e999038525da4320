import { useForget, useRestore } from "../api/mutations";
import { failureToast, useToast } from "../ui/Toasts";
import type { Item } from "./item";

export function useForgetWithUndo() {
  const toast = useToast();
  const forget = useForget();
  const restore = useRestore();
  const report = (error: Error) => toast(failureToast(error));

  return (item: Item) => {
    // Until the list has reloaded, a second press would be about the same item.
    if (forget.isPending) return;
    const noun = item.kind === "memory" ? "Memory" : "Message";
    const undo = () => restore.mutateAsync(item.id).then(() => toast({ message: `${noun} restored` }), report);
    forget
      .mutateAsync(item.id)
      .then(() => toast({ message: `${noun} forgotten`, detail: "No AI tool can recall it now.", undo }), report);
  };
}
