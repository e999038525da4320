import { api, result, type Schemas } from "../api/client";
import { capitalised, counted } from "../lib/format";

export type Visibility = NonNullable<Schemas["AccessRequest"]["visibility"]>;

export const visibilityNotes: Record<Visibility, string> = {
  private: "You, on any of your devices, and the tools that are granted its Block.",
  shared: "Also the members of its Block.",
  org: "Also the members of its Block, and everyone on its team hub.",
  public: "Also anyone who is handed a public bundle.",
};

export const visibilityOptions = Object.keys(visibilityNotes).map((name): [Visibility, string] => [
  name as Visibility,
  capitalised(name),
]);

export function setAccess(ref: string, body: Schemas["AccessRequest"]) {
  return result(api.PATCH("/v1/memories/{ref}/access", { params: { path: { ref } }, body }));
}

export function alsoChanged({ also, unknown_members: strangers = [] }: Schemas["AccessChanged"]): string | undefined {
  const notes = [
    strangers.length > 0 && `No member of its Block is named ${strangers.join(" or ")}.`,
    also.length > 0 && `${counted(also.length, "related memory", "related memories")} changed with it.`,
  ];
  return notes.filter(Boolean).join(" ") || undefined;
}
