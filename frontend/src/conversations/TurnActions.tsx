import { Eraser, EyeOff } from "lucide-react";
import type { Schemas } from "../api/client";
import { useActions } from "../memory/actions";
import { IconButton } from "../ui/Button";

export function TurnActions({ message: { id, work }, block }: { message: Schemas["MessageInfo"]; block: string }) {
  const { forget, erase } = useActions([{ id, work, kind: "message", block, state: "current" }]);
  const what = work ? "this work" : "this message";
  return (
    <>
      <IconButton icon={EyeOff} label={`Forget ${what}`} onClick={forget?.run} />
      <IconButton icon={Eraser} label={`Erase ${what}…`} onClick={erase?.run} />
    </>
  );
}
