import type { UseQueryResult } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { hintOf } from "../api/client";
import "./Placeholder.css";

/** Fills a pane that has nothing to show, and says what to do about it. */
export function Placeholder({ icon, title, children }: { icon: ReactNode; title: string; children?: ReactNode }) {
  return (
    <div className="placeholder">
      <div className="placeholder-icon">{icon}</div>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface FailureProps {
  title: string;
  error: Error;
  onRetry: () => void;
  /** Another way out. */
  children?: ReactNode;
}

export function Failure({ title, error, onRetry, children }: FailureProps) {
  return (
    <Placeholder icon={<TriangleAlert />} title={title}>
      <div role="alert" className="selectable">
        <p className="failure-message">{error.message}</p>
        <p>{hintOf(error)}</p>
      </div>
      <button type="button" className="button primary" onClick={() => onRetry()}>
        Retry
      </button>
      {children}
    </Placeholder>
  );
}

/** It fades in late, so that a quick answer shows no flash. */
export function Loading({ children }: { children: string }) {
  return (
    <div className="placeholder loading" role="status">
      <span className="spinner" />
      <p>{children}</p>
    </div>
  );
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, "data" | "error"> & { refetch: () => void };
  /** What is being read, as in "Loading your clients…". */
  what: string;
  children: (data: Data) => ReactNode;
}

/** Draws a query's data, or its failure, or that it is loading. */
export function Loaded<Data>({ query, what, children }: LoadedProps<Data>) {
  if (query.error) return <Failure title={`Cairn cannot read ${what}`} error={query.error} onRetry={query.refetch} />;
  return query.data === undefined ? <Loading>{`Loading ${what}…`}</Loading> : children(query.data);
}
