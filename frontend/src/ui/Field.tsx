import { ChevronDown, Eye, EyeOff } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { IconButton } from "./Button";
import { listOf, type Options } from "./options";

interface Labelled<Value> {
  label: string;
  /** Only screen readers get the label, and the control is as low as a button. For toolbars and rows. */
  inline?: boolean;
  hint?: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
}

type Control = { id?: string; className: string; "aria-label"?: string; "aria-describedby"?: string };
type FieldProps = Pick<Labelled<never>, "label" | "inline" | "hint"> & { children: (control: Control) => ReactNode };

function Field({ label, inline, hint, children }: FieldProps) {
  const id = useId();
  if (inline) return children({ className: "input small", "aria-label": label });
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: "input", "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="soft">
          {hint}
        </p>
      )}
    </div>
  );
}

type Own<Tag extends "input" | "textarea"> = Labelled<string> & Omit<ComponentProps<Tag>, "value" | "onChange">;

// A browser would keep what is typed for autofill, and may send it to a spelling service.
const unrecorded = { autoComplete: "off", spellCheck: false, dir: "auto" };

export function TextField({ label, inline, hint, onChange, ...rest }: Own<"input">) {
  const Input = rest.type === "password" ? SecretInput : "input";
  return (
    <Field label={label} inline={inline} hint={hint}>
      {(control) => <Input {...control} {...unrecorded} {...rest} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

function SecretInput(input: ComponentProps<"input">) {
  const [shown, setShown] = useState(false);
  return (
    <span className="secret">
      <input {...input} type={shown ? "text" : "password"} />
      <IconButton
        icon={shown ? EyeOff : Eye}
        label={shown ? "Hide what is typed" : "Show what is typed"}
        // The field keeps the focus, so that typing and Enter go on working.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => setShown(!shown)}
      />
    </span>
  );
}

export function TextArea({ label, inline, hint, onChange, ...rest }: Own<"textarea">) {
  return (
    <Field label={label} inline={inline} hint={hint}>
      {(control) => (
        <textarea
          {...control}
          className="input"
          {...unrecorded}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

type SelectProps<Value extends string> = Labelled<Value> & { options: Options<NoInfer<Value>>; disabled?: boolean };

export function Select<Value extends string>({ options, value, onChange, disabled, ...field }: SelectProps<Value>) {
  return (
    <Field {...field}>
      {(control) => (
        <span className="select">
          <select
            {...control}
            disabled={disabled}
            value={value}
            onChange={(event) => onChange(event.target.value as Value)}
          >
            {listOf(options).map(([option, text]) => (
              <option key={option} value={option}>
                {text}
              </option>
            ))}
          </select>
          <ChevronDown />
        </span>
      )}
    </Field>
  );
}

interface ToggleProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

/** It takes effect at once. Its label is not drawn, so put it in a Row that says the same. */
export function Switch({ label, checked, disabled, onChange }: ToggleProps) {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={checked}
      disabled={disabled}
      onClick={() => onChange(!checked)}
    />
  );
}

export function Checkbox({ label, onChange, ...state }: ToggleProps) {
  return (
    <label className="check">
      <input type="checkbox" {...state} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
