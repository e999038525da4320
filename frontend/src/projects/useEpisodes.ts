import { useEffect } from "react";
import type { Schemas } from "../api/client";
import { keepLastAnswer, useGet, usePages } from "../api/read";
import { useKept } from "../lib/useKept";

export type Episode = Schemas["EpisodeInfo"];

const shownAtATime = 40;

const timeOf = (episode: Episode) => Date.parse(episode.time);

/**
 * A page has whole conversations, and conversations overlap. So what is older than the end of the last one is held back
 * until the next page has come: otherwise that would put rows among those that the user has read.
 */
function inOrder(pages: Schemas["EpisodeList"][]): Episode[] {
  // A write between two pages can put one conversation on both.
  const all = [...new Map(pages.flatMap((page) => page.episodes).map((episode) => [episode.id, episode])).values()];
  const last = pages.at(-1)?.next && all.find(({ conversation }) => conversation === all.at(-1)?.conversation);
  return all.filter((episode) => !last || timeOf(episode) >= timeOf(last)).sort((a, b) => timeOf(b) - timeOf(a));
}

/** A project's episodes, the latest first, and a way to show more if there are any. */
export function useEpisodes(project: string) {
  const [wanted, setWanted] = useKept(`episodes shown ${project}`, shownAtATime);
  const query = usePages("/v1/episodes", { project });
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = query;
  const episodes = data && inOrder(data.pages);
  const held = episodes?.length ?? 0;
  const short = hasNextPage && held < wanted && !isFetching && !error;
  useEffect(() => {
    if (short) fetchNextPage();
  }, [short, held, fetchNextPage]);
  const showMore = hasNextPage || held > wanted ? () => setWanted(wanted + shownAtATime) : undefined;
  return { data: episodes?.slice(0, wanted), error, refetch, showMore };
}

/** The best first. */
export function useFoundEpisodes(project: string, search: string) {
  return useGet("/v1/episodes", { query: { project, search } }, { ...keepLastAnswer, select: (list) => list.episodes });
}
