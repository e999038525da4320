import { Lock } from "lucide-react";
import { useState } from "react";
import { useAct } from "../api/act";
import { api, result } from "../api/client";
import { Button } from "../ui/Button";
import { alsoChanged, setAccess } from "./access";
import { Statement } from "./MemoryView";
import type { Memory } from "./queries";

/** Stands in for a sealed memory's text. What it reveals is in no query's cache, so it goes when this does. */
export function Sealed({ id }: { id: string }) {
  const act = useAct();
  const [revealed, setRevealed] = useState<Memory>();
  const reveal = () =>
    act(async () =>
      setRevealed(await result(api.POST("/v1/memories/{ref}/reveal", { params: { path: { ref: id } } }))),
    );
  const unseal = () =>
    act(
      () => setAccess(id, { sealed: false }),
      (done) => ({ message: "Unsealed", detail: alsoChanged(done), undo: () => setAccess(id, { sealed: true }) }),
    );
  return (
    <div className="stack">
      {revealed && <Statement text={revealed.text} tags={revealed.tags} />}
      <div className="card padded inline sealed">
        <Lock />
        <p className="grow">Sealed. No tool, curator or search gets it.</p>
        <Button size="small" onClick={revealed ? () => setRevealed(undefined) : reveal}>
          {revealed ? "Hide" : "Show"}
        </Button>
        <Button size="small" onClick={unseal}>
          Unseal
        </Button>
      </div>
    </div>
  );
}
