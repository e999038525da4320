import { api, at, result, type Schemas } from "../api/client";
import { redactionNote } from "../items/item";
import { count, quoted, sentences } from "../lib/format";

const mostNamed = 8;

/** Names the entries that core no longer had room for. */
export async function leftCore(ids: string[]): Promise<string | undefined> {
  if (!ids.length) return undefined;
  const named = await Promise.all(ids.slice(0, mostNamed).map((id) => result(api.GET("/v1/memories/{ref}", at(id)))));
  const more = ids.length > mostNamed ? `, and ${count(ids.length - mostNamed)} more` : "";
  return `No room in core for ${named.map(({ text }) => quoted(text)).join(", ")}${more}. What leaves core is still a memory.`;
}

/** A toast for a memory that was saved, with what else that did. */
export async function tellOfSaved(message: string, done: Pick<Schemas["Updated"], "redacted" | "demoted">) {
  return { message, detail: sentences(redactionNote(done.redacted), await leftCore(done.demoted ?? [])) };
}
