import { Copy } from "lucide-react";
import { copyText } from "../lib/native";
import { failureToast, useToast } from "./Toasts";

export function CopyButton({ text, label }: { text: string; label: string }) {
  const toast = useToast();
  const copy = async () => {
    try {
      await copyText(text);
      toast({ message: "Copied" });
    } catch {
      toast(failureToast(new Error("The clipboard cannot be reached. Select the text and copy it instead.")));
    }
  };
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={copy}>
      <Copy />
    </button>
  );
}
