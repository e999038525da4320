import { Copy } from "lucide-react";
import { copyText } from "../lib/native";
import { IconButton } from "./Button";
import { toast } from "./Toasts";

interface Props {
  text: string;
  label: string;
}

export function CopyButton({ text, label }: Props) {
  const copy = () =>
    copyText(text).then(
      () => toast({ message: "Copied" }),
      () => toast({ message: "The clipboard cannot be reached. Select the text and copy it instead." }),
    );
  return <IconButton icon={Copy} label={label} onClick={copy} />;
}

/** A secret or a piece of configuration, to be pasted elsewhere. */
export function Copyable({ text, label }: Props) {
  return (
    <div className="copyable">
      <code>{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}
