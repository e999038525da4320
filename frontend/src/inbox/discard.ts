import { api, result } from "../api/client";
import { ask } from "../frame/ask";
import { counted, sentences } from "../lib/format";
import { amountsOf } from "../sources/ImportRow";

export const openDiscard = (entries: number) =>
  ask({
    title: "Discard what is kept out?",
    text: sentences(
      `The inbox has ${counted(entries, "entry", "entries")} from projects that you keep out of Cairn.`,
      "Discarding takes all of that out of the vault, and cannot be undone.",
      "Your tools’ own files are not touched, so it can be read again if you remove the rule.",
    ),
    action: "Discard",
    danger: true,
    onSubmit: () => result(api.POST("/v1/inbox/discard", { body: {} })),
    tell: ({ conversations, memories }) => ({
      message: `Discarded ${amountsOf({ conversations, memories }) || "nothing"}`,
    }),
  });
