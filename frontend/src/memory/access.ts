import { api, at, result, type Schemas } from "../api/client";
import { capitalised, counted } from "../lib/format";

export type Visibility = NonNullable<Schemas["AccessRequest"]["visibility"]>;

export const visibilityNotes: Record<Visibility, string> = {
  private: "You, on any of your devices, and the tools that have access to its Block.",
  shared: "Also the members of its Block.",
  org: "Also the members of its Block, and everyone on its team hub.",
  public: "Also anyone whom you give an export of public memories.",
};

export const visibilityName = (name: string) => (name === "org" ? "Organisation" : capitalised(name));

export const visibilityOptions = Object.keys(visibilityNotes).map((name): [Visibility, string] => [
  name as Visibility,
  visibilityName(name),
]);

export function setAccess(ref: string, body: Schemas["AccessRequest"]) {
  return result(api.PATCH("/v1/memories/{ref}/access", { ...at(ref), body }));
}

export function alsoChanged({ also, unknown_members: strangers = [] }: Schemas["AccessChanged"]): string | undefined {
  const notes = [
    strangers.length > 0 && `No member of its Block is named ${strangers.join(" or ")}.`,
    also.length > 0 && `${counted(also.length, "related memory", "related memories")} changed with it.`,
  ];
  return notes.filter(Boolean).join(" ") || undefined;
}
