import { type ReactNode, useState } from "react";
import { useChange } from "../api/act";
import { changeSetting, putSetting, tellOfSetting, useSettings } from "../api/settings";
import { ask } from "../frame/ask";
import { Choice } from "../ui/Choice";
import { FormError } from "../ui/Dialog";
import { Select, Switch, TextField } from "../ui/Field";
import { listOf, type Options } from "../ui/options";
import { Row } from "../ui/Page";

// One row for each kind of setting. `name` is its key in `cairn config`.

interface Props {
  name: string;
  title: string;
  note?: ReactNode;
}

function useSetting(name: string, title: string) {
  const value = useSettings().data?.[name] ?? "";
  return [value, (to: string | boolean) => changeSetting(title, name, to)] as const;
}

export function SwitchRow({ name, title, note }: Props) {
  const [value, set] = useSetting(name, title);
  return (
    <Row title={title} note={note}>
      <Switch label={title} checked={value === "true"} onChange={set} />
    </Row>
  );
}

export function PauseCapture() {
  const note = "Cairn saves none of your conversations while it is paused, not even later. Recall still works.";
  return (
    <div className="card">
      <SwitchRow name="capture-paused" title="Pause capture" note={note} />
    </div>
  );
}

type OptionProps = Props & { options: Options<string> };

export function ChoiceRow({ name, title, note, options }: OptionProps) {
  const [value, set] = useSetting(name, title);
  return (
    <Row title={title} note={note}>
      <Choice label={title} options={options} value={value} onChange={set} />
    </Row>
  );
}

/** `ifLowered` warns of what a smaller number destroys, which Undo would not bring back. */
type SelectProps = OptionProps & { ifLowered?: string };

/** A value that was set in the terminal, and is not among the options, is shown as it is. */
export function SelectRow({ name, title, note, options, ifLowered }: SelectProps) {
  const [value, set] = useSetting(name, title);
  const choose = (to: string) =>
    ifLowered && Number(to) < Number(value)
      ? ask({ title: "Keep fewer?", text: ifLowered, action: "Keep fewer", danger: true, onSubmit: () => set(to) })
      : set(to);
  const listed = listOf(options).some(([option]) => option === value);
  return (
    <Row title={title} note={note}>
      <Select
        inline
        label={title}
        options={listed ? options : [...listOf(options), [value, value]]}
        value={value}
        onChange={choose}
      />
    </Row>
  );
}

type TextProps = Props & { placeholder?: string; numeric?: boolean; secret?: boolean };

/** The props of a field that is saved on Enter or on leaving it. What the service refuses stays in the field. */
export function useDraft<Done>(stored: string, change: ReturnType<typeof useChange<string, Done>>) {
  const [draft, setDraft] = useState<string>();
  const discard = () => {
    setDraft(undefined);
    change.reset();
  };
  const save = () => {
    if (draft === undefined || change.isPending) return;
    change.mutate(draft, { onSuccess: () => setDraft((latest) => (latest === draft ? undefined : latest)) });
  };
  return {
    "aria-invalid": change.isError,
    value: draft ?? stored,
    onChange: (typed: string) => setDraft(typed),
    onBlur: save,
    onKeyDown: ({ key }: { key: string }) => (key === "Enter" ? save() : key === "Escape" && discard()),
  };
}

export function TextRow({ name, title, note, placeholder, numeric, secret }: TextProps) {
  const [stored] = useSetting(name, title);
  const change = useChange((value: string) => putSetting(name, value), tellOfSetting(title));
  const draft = useDraft(stored, change);
  return (
    <Row title={title} note={change.error ? <FormError error={change.error} /> : note}>
      <TextField
        inline
        label={title}
        className={numeric ? "input small numeric settings-number" : "input small"}
        type={secret ? "password" : "text"}
        inputMode={numeric ? "numeric" : undefined}
        placeholder={placeholder}
        {...draft}
        // The service gives a stand-in for a secret, which must be replaced whole.
        onFocus={(event) => secret && event.target.select()}
        onChange={(typed) => draft.onChange(secret && draft.value === stored ? typed.replace(stored, "") : typed)}
      />
    </Row>
  );
}
