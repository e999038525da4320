/** The labels of a control's values. Values that are numbers need the list, since an object would sort them. */
export type Options<Value extends string> = [value: Value, label: string][] | Partial<Record<Value, string>>;

export function listOf<Value extends string>(options: Options<Value>): [value: Value, label: string][] {
  return Array.isArray(options) ? options : (Object.entries(options) as [Value, string][]);
}
