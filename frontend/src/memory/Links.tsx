import { Plus, X } from "lucide-react";
import { useState } from "react";
import { act } from "../api/act";
import { api, result, type Schemas } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { href } from "../frame/router";
import { iconOf } from "../items/item";
import { wordings } from "../items/links";
import { useFirstPage } from "../list/entries";
import { Picker } from "../palette/Picker";
import { IconButton } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Menu } from "../ui/Menu";
import { Part } from "./Part";
import { type Memory, useNeighbours } from "./queries";

const byHand = ["related_to", "supports", "contradicts", "caused_by", "part_of"];

type Ends = Pick<Schemas["Link"], "from" | "to" | "type">;
const link = (body: Ends) => result(api.POST("/v1/links", { body }));
const unlink = (query: Ends) => result(api.DELETE("/v1/links", { params: { query } }));

export function Links({ memory }: { memory: Memory }) {
  const { data: graph, error } = useNeighbours(memory.id);
  const remove = ({ from, to, type }: Ends) =>
    act(() => unlink({ from: memory.id, to: from === memory.id ? to : from, type }));
  const add = byHand.map((type) => ({
    title: `${wordings[type]?.[0]}…`,
    run: () => openDialog(<LinkDialog memory={memory} type={type} />),
  }));

  return (
    <Part title="Links" action={memory.state === "current" && <Menu label="Add a link" icon={Plus} items={add} />}>
      <FormError error={error} />
      {graph?.links.length === 0 && <p className="soft">Nothing is linked to it.</p>}
      {graph && graph.links.length > 0 && (
        <ul className="links">
          {graph.links.map((each) => {
            const outward = each.from === memory.id;
            const node = graph.nodes.find(({ id }) => id === (outward ? each.to : each.from));
            return (
              node && (
                <li key={each.id}>
                  <span className="soft">{wordings[each.type]?.[outward ? 0 : 1]}</span>
                  <a
                    className="truncated"
                    dir="auto"
                    href={
                      node.kind === "memory"
                        ? href("memories", node.id)
                        : href("graph", memory.block_id, { focus: node.id })
                    }
                  >
                    {node.text.slice(0, 200)}
                  </a>
                  {byHand.includes(each.type) && (
                    <IconButton icon={X} label="Remove the link" onClick={() => remove(each)} />
                  )}
                </li>
              )
            );
          })}
        </ul>
      )}
    </Part>
  );
}

function LinkDialog({ memory, type }: { memory: Memory; type: string }) {
  const [typed, setTyped] = useState("");
  const { data, error, isPlaceholderData } = useFirstPage({
    block: memory.block_id,
    query: typed,
    only: "memories",
    limit: 20,
  });
  const options = (data?.entries ?? [])
    .filter((entry) => entry.id !== memory.id)
    .map((entry) => ({
      title: entry.text,
      icon: iconOf(entry),
      run: () => act(() => link({ from: memory.id, to: entry.id, type })),
    }));
  return (
    <Picker
      label={`${wordings[type]?.[0]} which memory?`}
      typed={typed}
      options={options}
      busy={isPlaceholderData}
      empty={error?.message ?? "No other memory of this Block matches."}
      onType={setTyped}
    />
  );
}
