import { createContext, type ReactNode, useContext, useId } from "react";

interface Tab {
  title: string;
  to: string;
  current: boolean;
}

/** For screens that share a row of the sidebar: that row's title, and a tab for each. */
export const Siblings = createContext<{ title: string; tabs: Tab[] } | undefined>(undefined);

interface PageProps {
  title: string;
  /** What comes before the title, such as a link to the parent. */
  before?: ReactNode;
  tabs?: Tab[];
  /** A line or badges after the title. */
  note?: ReactNode;
  actions?: ReactNode;
  /** "narrow" and "wide" are centred columns that scroll. "fill" leaves the layout and scrolling to the screen. */
  layout?: "narrow" | "wide" | "fill";
  children: ReactNode;
}

export function Page({ title, before, tabs, note, actions, layout = "narrow", children }: PageProps) {
  const siblings = useContext(Siblings);
  const head = (!before && siblings) || { title, tabs };
  return (
    <main className="page">
      <header className="page-header">
        {before}
        <h1 className="truncated">{head.title}</h1>
        {head.tabs && (
          <nav className="tabs" aria-label={`Parts of ${head.title}`}>
            {head.tabs.map(({ title, to, current }) => (
              <a key={to} className="button quiet" href={to} aria-current={current ? "page" : undefined}>
                {title}
              </a>
            ))}
          </nav>
        )}
        <div className="page-note soft">{typeof note === "string" ? <p className="truncated">{note}</p> : note}</div>
        {actions}
      </header>
      {layout === "fill" ? (
        children
      ) : (
        <Column label={title} wide={layout === "wide"}>
          {children}
        </Column>
      )}
    </main>
  );
}

export function Column({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }) {
  return (
    <section className="page-scroll" aria-label={`${label} page`} tabIndex={0}>
      <div className={wide ? "page-column wide" : "page-column"}>{children}</div>
    </section>
  );
}

interface SectionProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, note, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <div className="section-header">
        <div>
          <h2 id={id}>{title}</h2>
          {note && <p className="soft">{note}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

interface RowProps {
  icon?: ReactNode;
  title: ReactNode;
  note?: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

/** One line of a `.card`: a setting, a source, a client. */
export function Row({ icon, title, note, children }: RowProps) {
  return (
    <div className="card-row">
      {icon}
      <div className="card-row-text">
        <div className="card-row-title">{title}</div>
        {note && <div className="soft">{note}</div>}
      </div>
      {children}
    </div>
  );
}
