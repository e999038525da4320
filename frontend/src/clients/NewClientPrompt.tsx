import { ShieldQuestion, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { act } from "../api/act";
import { useStatus } from "../api/queries";
import { useCommands } from "../frame/commands";
import { useRoute } from "../frame/router";
import { counted } from "../lib/format";
import { Button, IconButton } from "../ui/Button";
import { Keys } from "../ui/Marks";
import { AccessFields, useAccess } from "./AccessFields";
import { changeAccess, revoke, useClientTitle, vendorNotice } from "./clients";
import { Monogram } from "./Monogram";

const answerKeys = "mod+j";

export function useWaitingCount() {
  return useStatus().data?.waiting_clients.length;
}

/** Asks about one waiting client at a time. It never takes the focus: a key meant for something else must not approve. */
export function NewClientPrompt() {
  const [putOff, setPutOff] = useState<string[]>([]);
  const all = useStatus().data?.waiting_clients ?? [];
  const waiting = all.filter((name) => !putOff.includes(name));
  const [name] = waiting;
  const askAgain = () => setPutOff([]);
  // The sidebar and Home lead to Clients for those that wait, so they are asked about there again.
  const onClients = useRoute().path === "clients";
  useEffect(() => {
    if (onClients) setPutOff([]);
  }, [onClients]);
  useCommands([
    name === undefined &&
      all.length > 0 && { title: "Answer the waiting client", icon: ShieldQuestion, keys: answerKeys, run: askAgain },
  ]);
  if (name === undefined) return null;
  return <Prompt key={name} name={name} others={waiting.length - 1} onLater={() => setPutOff([...putOff, name])} />;
}

function Prompt({ name, others, onLater }: { name: string; others: number; onLater: () => void }) {
  const title = useClientTitle()(name);
  const [access, setAccess] = useAccess(name);
  const card = useRef<HTMLElement>(null);
  useCommands([
    {
      title: "Answer the waiting client",
      icon: ShieldQuestion,
      keys: answerKeys,
      run: () => card.current?.querySelector("input")?.focus(),
    },
  ]);
  const allow = () =>
    act(() => changeAccess(name, [], access), { message: `${title} can use ${access.blocks.join(", ")}` });
  const deny = () =>
    act(() => revoke(name), {
      message: `Denied ${title}`,
      detail: "It will not ask again. You can still allow it under Clients.",
    });

  return (
    <section ref={card} className="client-prompt" aria-label="Waiting for approval">
      <div className="client-prompt-head">
        <Monogram title={title} />
        <div className="grow" role="alert">
          <strong>
            <bdi>{title}</bdi> asks to use your memory
          </strong>
          <p className="soft">{vendorNotice("it")} Allow it only if you have just set it up.</p>
        </div>
        <IconButton icon={X} label="Decide later" onClick={onLater} />
      </div>
      <AccessFields access={access} onChange={setAccess} />
      <div className="inline">
        <span className="grow soft">
          {others ? `${counted(others, "more is", "more are")} waiting` : <Keys keys={answerKeys} />}
        </span>
        <Button onClick={deny}>Deny</Button>
        <Button variant="primary" disabled={!access.blocks.length} onClick={allow}>
          Allow
        </Button>
      </div>
    </section>
  );
}
