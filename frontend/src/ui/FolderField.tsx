import type { ComponentProps } from "react";
import { chooseFolder, inWindow } from "../lib/native";
import { Button } from "./Button";
import { TextField } from "./Field";

/** A browser knows no folder's path, so there it can only be typed. */
export function FolderField({ asks, ...field }: { asks: string } & Omit<ComponentProps<typeof TextField>, "label">) {
  const choose = async () => field.onChange((await chooseFolder(asks)) ?? field.value);
  return (
    <>
      <TextField label="Folder" {...field} />
      {inWindow() && (
        <div>
          <Button onClick={choose}>Choose…</Button>
        </div>
      )}
    </>
  );
}
