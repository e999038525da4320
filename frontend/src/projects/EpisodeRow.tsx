import { FilePen, GitBranch, GitCommitHorizontal, Terminal } from "lucide-react";
import { useClientTitle } from "../clients/clients";
import { excerptOf, Highlighted } from "../items/Highlighted";
import { addressOf } from "../items/item";
import { briefTime, count, counted, fullTime, timeOfDay } from "../lib/format";
import { lastName } from "../sources/rules";
import { briefCommit, parted, stepsInLine } from "../work/steps";
import type { Episode } from "./useEpisodes";

/** The episode that the user last left by. Back finds its row again, however far down that is. */
let opened: string | undefined;

function comeBack(row: HTMLElement | null) {
  if (!row || row.dataset.episode !== opened) return;
  opened = undefined;
  if (document.activeElement === document.body) row.focus();
}

/** What a search found in it, if that is not the request, or else how it ended. */
function gistOf({ id, message, match, work, reply }: Episode, pattern?: RegExp) {
  if (!match || message === id) return reply;
  return work ? stepsInLine(parted(match), pattern) : excerptOf(match, pattern);
}

export function EpisodeRow({ episode, pattern }: { episode: Episode; pattern?: RegExp }) {
  const { id, message, conversation, time, match, branch, files, commits, commands, failures } = episode;
  const tool = useClientTitle()(episode.tool);
  const gist = gistOf(episode, pattern);
  return (
    <a
      ref={comeBack}
      className="episode"
      href={addressOf({ id: message, conversation })}
      data-stop
      data-episode={id}
      onClick={() => {
        opened = id;
      }}
    >
      <time className="soft numeric" dateTime={time} title={fullTime(time)}>
        {match ? briefTime(time) : timeOfDay(time)}
      </time>
      <p className="episode-request" dir="auto">
        <Highlighted text={(message === id && match) || episode.request} pattern={pattern} />
      </p>
      {gist && (
        <p className="soft truncated" dir="auto">
          <Highlighted text={gist} pattern={pattern} />
        </p>
      )}
      {commits.length > 0 && (
        <p className="episode-commit">
          <GitCommitHorizontal role="img" aria-label="Committed" />
          <bdi className="truncated">{briefCommit(commits.at(-1) ?? "")}</bdi>
          {commits.length > 1 && <span className="soft">and {count(commits.length - 1)} more</span>}
        </p>
      )}
      <p className="work-facts soft">
        <span>{tool}</span>
        {branch && (
          <span className="shrinks">
            <GitBranch role="img" aria-label="Branch" />
            <bdi className="truncated">{branch}</bdi>
          </span>
        )}
        {files.length > 0 && (
          <span className={files.length > 1 ? undefined : "shrinks"}>
            <FilePen role="img" aria-label="Changed" />
            <bdi className="truncated">{files.length > 1 ? counted(files.length, "file") : files.map(lastName)}</bdi>
          </span>
        )}
        {commands > 0 && (
          <span>
            <Terminal />
            {counted(commands, "command")}
            {failures > 0 && `, ${count(failures)} failed`}
          </span>
        )}
      </p>
    </a>
  );
}
