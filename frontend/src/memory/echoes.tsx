import { api, result, type Schemas } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { counted } from "../lib/format";
import type { Toast } from "../ui/Toasts";
import { EchoesDialog } from "./EchoesDialog";

export function openEchoes(id: string) {
  openDialog(<EchoesDialog id={id} />);
}

export function revealEchoes(ref: string) {
  return result(api.GET("/v1/memories/{ref}/echoes", { params: { path: { ref }, query: { reveal: true } } }));
}

/** What a toast says of the texts that repeat what has just been withheld. */
export function tellOfEchoes(all: Schemas["Echoes"][]): Pick<Toast, "detail" | "offer"> | undefined {
  const first = all.find((echoes) => echoes.possible.length) ?? all[0];
  if (!first) return undefined;
  const total = (of: (echoes: Schemas["Echoes"]) => number) => all.reduce((sum, echoes) => sum + of(echoes), 0);
  const [messages, memories] = [total((echoes) => echoes.messages), total((echoes) => echoes.memories.length)];
  const possible = total((echoes) => echoes.possible.length);
  const places = [messages && counted(messages, "message"), memories && counted(memories, "memory", "memories")];
  const sentences = [
    messages + memories > 0 && `Withheld from ${places.filter(Boolean).join(" and ")} too.`,
    possible > 0 && `${counted(possible, "other place")} may still say it.`,
  ];
  return { detail: sentences.filter(Boolean).join(" "), offer: { label: "Review", run: () => openEchoes(first.of) } };
}
