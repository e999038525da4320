import { ChevronRight, type LucideIcon } from "lucide-react";
import { href } from "../frame/router";
import { Section } from "../ui/Page";

interface Matter {
  path: string;
  icon: LucideIcon;
  title: string;
  note?: string;
}

/** Things to see to, each a link to its screen. With none, there is no section. */
export function Matters({ title, matters, tone = "" }: { title: string; matters: Matter[]; tone?: string }) {
  if (!matters.length) return null;
  return (
    <Section title={title}>
      <div className={`card home-matters ${tone}`}>
        {matters.map(({ path, icon: Icon, title, note }) => (
          <a key={path} className="card-row pressable" href={href(path)}>
            <Icon />
            <span className="card-row-title">{title}</span>
            <span className="grow soft truncated">{note}</span>
            <ChevronRight />
          </a>
        ))}
      </div>
    </Section>
  );
}
