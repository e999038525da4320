import type { ReactNode } from "react";

/** One part of what is shown of a memory. */
export function Part({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="part" aria-label={title}>
      <div className="part-title">
        <h2>{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
