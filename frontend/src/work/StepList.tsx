import { Ban, Check, Dot, FilePen, GitCommitHorizontal, ListTodo, type LucideIcon, Play, X } from "lucide-react";
import { Highlighted } from "../items/Highlighted";
import type { Step, StepKind } from "./steps";
import "./work.css";

const icons: Record<StepKind, LucideIcon> = {
  ran: Check,
  failed: X,
  started: Play,
  declined: Ban,
  file: FilePen,
  commit: GitCommitHorizontal,
  plan: ListTodo,
};

/** The stored verbs are written for a model, which knows the reader as "the user". */
const toTheUser: Record<string, string> = {
  "Ran by the user": "You ran",
  "Failed for the user": "Failed for you",
  "Declined by the user": "You declined",
};

interface Props {
  steps: Step[];
  /** Each step is cut to one line. */
  brief?: boolean;
  pattern?: RegExp;
}

export function StepList({ steps, brief, pattern }: Props) {
  return (
    <ol className={brief ? "steps brief selectable" : "steps selectable"}>
      {steps.map(({ kind, verb = "", text, note, errors }, i) => {
        const Icon = kind ? icons[kind] : Dot;
        return (
          <li key={i} className={kind}>
            <Icon />
            <p>
              <span className="step-verb">{toTheUser[verb] ?? verb}</span>{" "}
              <bdi className="step-text">
                <Highlighted text={text} pattern={pattern} />
              </bdi>{" "}
              {note && (
                <bdi className="step-note">
                  <Highlighted text={note} pattern={pattern} />
                </bdi>
              )}
            </p>
            {errors.slice(0, brief ? 2 : undefined).map((error, i) => (
              <p key={i} className="step-error">
                <Highlighted text={error} pattern={pattern} />
              </p>
            ))}
          </li>
        );
      })}
    </ol>
  );
}
