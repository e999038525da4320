import { ReceiptText } from "lucide-react";
import { act } from "../api/act";
import { api, at, result } from "../api/client";
import { useGet } from "../api/read";
import { ask } from "../frame/ask";
import { href } from "../frame/router";
import { bringIntoView } from "../lib/bringIntoView";
import { capitalised, counted, fullTime } from "../lib/format";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Badge } from "../ui/Marks";
import { Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { amountErased, kindTitles, type Receipt } from "./erasure";
import { OutOfReach } from "./OutOfReach";

/** The receipt with the id `open` is shown whole. */
export function Receipts({ open }: { open: string }) {
  const query = useGet("/v1/erasures");
  return (
    <Section title="Receipts" note="A record of each erasure, with none of the erased text.">
      <Loaded query={query} what="your receipts">
        {({ erasures }) => (
          <div className="card">
            {erasures.length === 0 && <Row title="Nothing has been erased." />}
            {erasures.map((receipt) => (
              <ReceiptRow key={receipt.id} receipt={receipt} open={receipt.id === open} />
            ))}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function ReceiptRow({ receipt, open }: { receipt: Receipt; open: boolean }) {
  const amount = capitalised(amountErased(receipt.erased) || "nothing that the vault held");
  return (
    <>
      <Row icon={<ReceiptText />} title={kindTitles[receipt.kind]} note={`${amount} · ${fullTime(receipt.created_at)}`}>
        {receipt.finished_at ? <Badge>Finished</Badge> : <Badge tone="warning">Not finished</Badge>}
        <a className="button quiet" href={href("erase", open ? undefined : receipt.id)} aria-expanded={open}>
          {open ? "Hide" : "Details"}
        </a>
      </Row>
      {open && <Details receipt={receipt} />}
    </>
  );
}

function Details({ receipt }: { receipt: Receipt }) {
  const allow = () =>
    ask({
      title: "Allow it in again?",
      text: "What was erased can then come back with the next history, import or sync that has it. To keep it out after that, you would have to erase it again.",
      action: "Allow",
      onSubmit: () => result(api.POST("/v1/erasures/{ref}/allow", { ...at(receipt.id), body: {} })),
    });
  const finish = () => act(() => result(api.POST("/v1/erasures/finish", { body: {} })));
  return (
    <div className="stack erase-receipt" ref={bringIntoView}>
      <p>
        {receipt.compacted_at ? "It is gone from the vault’s file" : "It is being cleared from the vault’s file"}
        {receipt.copies > 0 && `, and from ${counted(receipt.copies, "snapshot or backup file")}`}.{" "}
        {receipt.allowed_at
          ? `Since ${fullTime(receipt.allowed_at)} it may be brought in again.`
          : "If a history or an import has it, it is left out."}
      </p>
      <OutOfReach places={receipt.out_of_reach} />
      <div className="inline">
        {!receipt.finished_at && <Button onClick={finish}>Try again now</Button>}
        {!receipt.allowed_at && <Button onClick={allow}>Allow it in again</Button>}
        <CopyButton text={JSON.stringify(receipt, null, 2)} label="Copy the receipt" />
      </div>
    </div>
  );
}
