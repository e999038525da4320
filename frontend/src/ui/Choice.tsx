import { useId } from "react";
import { listOf, type Options } from "./options";

interface Props<Value extends string> {
  label: string;
  options: Options<NoInfer<Value>>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A segmented control, made of radio buttons so that the keyboard and screen readers know it. */
export function Choice<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div className="choice" role="radiogroup" aria-label={label}>
      {listOf(options).map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}
