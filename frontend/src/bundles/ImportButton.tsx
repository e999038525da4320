import { useRef, useState } from "react";
import { chooseFiles, inWindow } from "../lib/native";
import { Button, type ButtonProps } from "../ui/Button";
import { Closing } from "../ui/Dialog";
import { ImportDialog } from "./ImportDialog";
import "./bundles.css";

/** Asks for a bundle, and opens the dialog that imports it. */
export function ImportButton(look: ButtonProps) {
  const picker = useRef<HTMLInputElement>(null);
  const [input, setInput] = useState<File | string>();
  const pick = async () => (inWindow() ? setInput((await chooseFiles("Import a bundle"))[0]) : picker.current?.click());
  return (
    <>
      <Button {...look} onClick={pick} />
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          setInput(target.files?.[0]);
          target.value = "";
        }}
      />
      {input && (
        <Closing value={() => setInput(undefined)}>
          <ImportDialog input={input} />
        </Closing>
      )}
    </>
  );
}
