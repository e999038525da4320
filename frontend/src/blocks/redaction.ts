import type { Block } from "../api/client";
import { ask } from "../frame/ask";

export const redactionWarning = (name: string) =>
  `${name} removes personal data. Emails, phone numbers and the like will be removed from what moves there.`;

/** Makes a move, but asks first if a Block that it goes to would redact it. */
export function warnOfRedaction(destinations: Block[], move: () => unknown) {
  const redacting = destinations.find((block) => block.personal_data === "redact");
  if (!redacting) return void move();
  ask({
    title: `Move to ${redacting.name}?`,
    text: redactionWarning(redacting.name),
    action: "Move",
    onSubmit: async () => void move(),
  });
}
