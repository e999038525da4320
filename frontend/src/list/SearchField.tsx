import { Search, X } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { useCommands } from "../frame/commands";
import { IconButton } from "../ui/Button";
import { Keys } from "../ui/Marks";
import "./Browser.css";

type Props = { label: string; value: string; onChange: (value: string) => void } & Omit<
  ComponentProps<"input">,
  "onChange"
>;

export function SearchField({ label, value, onChange, onKeyDown, ...rest }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const focus = () => {
    input.current?.focus();
    input.current?.select();
  };
  useCommands([
    { title: "Search this list", icon: Search, keys: "mod+f", run: focus },
    { title: "Search this list", keys: "/", keysOnly: true, run: focus },
  ]);
  const clear = () => {
    onChange("");
    focus();
  };
  return (
    <search className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        autoComplete="off"
        spellCheck={false}
        maxLength={2000}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape" && value) clear();
          else if (!event.nativeEvent.isComposing) onKeyDown?.(event);
        }}
        {...rest}
      />
      {value ? <IconButton icon={X} label="Clear the search" onClick={clear} /> : <Keys keys="/" />}
    </search>
  );
}
