import {
  keepPreviousData,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import { keyOf, type Name } from "./cache";
import { api, type Reply, result } from "./client";
import type { paths } from "./schema";

type Method = "get" | "post";
type Json<Body> = { content: { "application/json": Body } };
type Route<M extends Method> = { [Path in keyof paths]: paths[Path][M] extends object ? Path : never }[keyof paths];
type Answer<Operation> = Operation extends { responses: { 200: Json<infer Body> } } ? Body : never;
type Params<Operation> = Operation extends { parameters: infer Given } ? Given : never;
type Body<Operation> = Operation extends { requestBody?: Json<infer Given> } ? Given : never;
type Get<Path extends keyof paths> = paths[Path]["get"];
type Post<Path extends keyof paths> = paths[Path]["post"];

/** The parameters may be left out only where the route needs none. */
type Given<Operation, More extends unknown[] = []> =
  object extends Params<Operation> ? [params?: Params<Operation>, ...More] : [params: Params<Operation>, ...More];

type Options<Data, Selected> = Omit<UseQueryOptions<Data, Error, Selected>, "queryKey" | "queryFn">;

// TypeScript cannot follow a route that is a type parameter into openapi-fetch. The functions below are typed instead.
const send = api.request as <Data>(method: Method, path: string, init: object) => Promise<Reply<Data>>;

/** For a question that the user keeps changing: the last answer stays up until the next has come, and then goes. */
export const keepLastAnswer = { placeholderData: keepPreviousData, gcTime: 0 };

/** A query that is more than one call of a route. */
export function reading<Data>(name: Name, args: unknown[], read: (signal: AbortSignal) => Promise<Data>) {
  return { queryKey: keyOf(name, ...args), queryFn: ({ signal }: { signal: AbortSignal }) => read(signal) };
}

export function getting<Path extends Route<"get">>(path: Path, params?: Params<Get<Path>>) {
  return reading(path, [params ?? {}], (signal) => result(send<Answer<Get<Path>>>("get", path, { params, signal })));
}

export function useGet<Path extends Route<"get">, Selected = Answer<Get<Path>>>(
  path: Path,
  ...[params, options]: Given<Get<Path>, [options?: Options<Answer<Get<Path>>, Selected>]>
): UseQueryResult<Selected> {
  return useQuery({ ...getting(path, params), ...options });
}

/** For a route that changes nothing, and is a POST because its question is a body. */
export function useAsk<Path extends Route<"post">>(
  path: Path,
  body: Body<Post<Path>>,
  options?: Options<Answer<Post<Path>>, Answer<Post<Path>>>,
) {
  const ask = (signal: AbortSignal) => result(send<Answer<Post<Path>>>("post", path, { body, signal }));
  return useQuery({ ...reading(path, [body], ask), ...options });
}

/** The routes that answer a page at a time, each with the parameter that takes a page's `next`. */
const cursors = { "/v1/accesses": "before", "/v1/episodes": "cursor", "/v1/timeline": "offset" } as const;

export function usePages<Path extends keyof typeof cursors>(
  path: Path,
  query: paths[Path]["get"]["parameters"]["query"],
  options?: typeof keepLastAnswer,
) {
  type Page = Answer<Get<Path>> & { next?: string | number };
  return useInfiniteQuery({
    queryKey: keyOf(path, "pages", query),
    queryFn: ({ pageParam, signal }) =>
      result(send<Page>("get", path, { params: { query: { ...query, [cursors[path]]: pageParam } }, signal })),
    initialPageParam: undefined as Page["next"] | undefined,
    getNextPageParam: (page) => page.next,
    ...options,
  });
}
