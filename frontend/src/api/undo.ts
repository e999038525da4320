import { failureToast, type Toast, toast } from "../ui/Toasts";
import { showOwnChange } from "./cache";
import { api, result, undoIds } from "./client";

// The service does the undoing. All that it cannot know is which of its actions were one gesture.

/** For each action of such a gesture, the one before it. */
const earlier = new Map<string, string | undefined>();

/** Notes the actions behind a result, or a list of results, as one gesture. It returns the last. */
export function noteGesture(done: unknown): string | undefined {
  const ids = [done].flat().flatMap((answer) => undoIds.get(Object(answer)) ?? []);
  for (const [i, id] of ids.entries()) earlier.set(id, ids[i - 1]);
  return ids.at(-1);
}

export async function nameOf(id: string | undefined): Promise<Toast | undefined> {
  if (!id) return undefined;
  const { actions } = await result(api.GET("/v1/actions"));
  const action = actions.find((action) => action.id === id);
  return action && { message: action.name };
}

/** Some calls, such as reading a history, take minutes. An Undo that came so late would be a surprise. */
const longestHoldMs = 5000;

let underWay: Promise<unknown> = Promise.resolve();

/** Has Undo wait for a change. Otherwise a quick Ctrl+Z would overtake it, and take back the one before. */
export function holdUndo<Done>(change: Promise<Done>): Promise<Done> {
  const tooLong = new Promise((end) => setTimeout(end, longestHoldMs));
  const before = underWay;
  underWay = Promise.race([change.catch(() => {}), tooLong]).then(() => before);
  return change;
}

/** Undoes the gesture that ended in this action or, without one, the latest. */
export const undo = (id?: string) => holdUndo(underWay.then(() => undoFrom(id)));

async function undoFrom(id?: string) {
  const names: string[] = [];
  let refusal: Toast | undefined;
  try {
    do {
      const undone = await result(api.POST("/v1/undo", { body: { id } }));
      names.unshift(undone.name);
      id = earlier.get(undone.id);
    } while (id);
  } catch (error) {
    refusal = failureToast(error);
  }
  await showOwnChange();
  const rest = refusal && `The rest was refused: ${refusal.message} ${refusal.detail ?? ""}`;
  toast(refusal && !names.length ? refusal : { message: `Undone: ${names.join("; ")}`, detail: rest });
}
