import createClient from "openapi-fetch";
import { reworded } from "./advice";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Block = Schemas["BlockInfo"];
export type Status = Schemas["Status"];

export const api = createClient<paths>({ fetch: reach });

/** The options of a call whose route ends in, or has, one {ref}. */
export const at = (ref: string) => ({ params: { path: { ref } } });

/** A refusal by the service: what went wrong, and the next step. */
export class ApiError extends Error {
  readonly code?: string;
  readonly hint?: string;

  constructor(failure: Partial<Schemas["Failure"]> = {}) {
    const { code, message, hint } = reworded(failure);
    super(message ?? "The service gave an answer that Cairn cannot read.");
    this.code = code;
    this.hint = hint;
  }
}

/** fetch, with words of Cairn's own for a connection that is cut before or during the answer. */
export async function reach(...request: Parameters<typeof fetch>): Promise<Response> {
  try {
    const response = await fetch(...request);
    await response.clone().arrayBuffer();
    return response;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new ApiError({
      message: "The connection to Cairn was cut.",
      hint: "Check that it is running, and try again.",
    });
  }
}

export function hintOf(error: Error): string | undefined {
  return error instanceof ApiError ? error.hint : undefined;
}

export interface Reply<Data> {
  data?: Data;
  error?: Schemas["Failure"];
  response: Response;
}

/** The id by which the service can undo a call, under that call's result. */
export const undoIds = new WeakMap<object, string>();

/** Returns a call's result, or throws its failure. */
export async function result<T>(call: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await call;
  if (data === undefined) throw new ApiError(error);
  const answer = reworded(data);
  const id = response.headers.get("Cairn-Undo");
  if (id && answer) undoIds.set(answer, id);
  return answer;
}
