import { SearchX } from "lucide-react";
import { patternOf } from "../items/Highlighted";
import { dayOf, today } from "../lib/days";
import { counted, dayAndDate } from "../lib/format";
import { Button } from "../ui/Button";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { EpisodeRow } from "./EpisodeRow";
import { type Episode, useEpisodes, useFoundEpisodes } from "./useEpisodes";

function byDay(episodes: Episode[]) {
  const days = new Map<string, Episode[]>();
  for (const episode of episodes) {
    const day = ["Today", "Yesterday"][today() - dayOf(episode.time)] ?? dayAndDate(episode.time);
    days.set(day, [...(days.get(day) ?? []), episode]);
  }
  return [...days];
}

export function EpisodesByDay({ project }: { project: string }) {
  const { showMore, ...query } = useEpisodes(project);
  return (
    <Loaded query={query} what="its history">
      {(episodes) => (
        <section className="episodes" aria-label="Episodes">
          {byDay(episodes).map(([day, episodes]) => (
            <div key={day}>
              <h3>{day}</h3>
              <Rows episodes={episodes} />
            </div>
          ))}
          {!episodes.length && !showMore && <p className="soft">All that was said here has been forgotten.</p>}
          {showMore && (
            <Button variant="quiet" data-stop onClick={showMore}>
              Show earlier work
            </Button>
          )}
        </section>
      )}
    </Loaded>
  );
}

export function FoundEpisodes({ project, search }: { project: string; search: string }) {
  return (
    <Loaded query={useFoundEpisodes(project, search)} what="the results">
      {(episodes) =>
        episodes.length ? (
          <section className="episodes" aria-label="Search results">
            <p className="soft" role="status">
              {counted(episodes.length, "result")}
              {episodes.length > 1 && ", the best first"}
            </p>
            <Rows episodes={episodes} pattern={patternOf(search)} />
          </section>
        ) : (
          <Placeholder icon={<SearchX />} title="Nothing matches">
            <p>Try a file’s name, a command, or the words of an error.</p>
          </Placeholder>
        )
      }
    </Loaded>
  );
}

function Rows({ episodes, pattern }: { episodes: Episode[]; pattern?: RegExp }) {
  return (
    <ol>
      {episodes.map((episode) => (
        <li key={episode.id}>
          <EpisodeRow episode={episode} pattern={pattern} />
        </li>
      ))}
    </ol>
  );
}
