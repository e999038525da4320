import { Lock } from "lucide-react";
import { useState } from "react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { Button } from "../ui/Button";
import { alsoChanged, setAccess } from "./access";
import { EchoLine } from "./EchoLine";
import { revealEchoes } from "./echoes";
import { Statement } from "./MemoryView";
import type { Memory } from "./queries";

/** Stands in for a sealed memory's text. What it reveals is in no query's cache, so it goes when this does. */
export function Sealed({ id }: { id: string }) {
  const [revealed, setRevealed] = useState<Memory & { said: Schemas["Echo"][] }>();
  const reveal = () =>
    act(async () => {
      const memory = await result(api.POST("/v1/memories/{ref}/reveal", at(id)));
      const { withheld } = await revealEchoes(id);
      setRevealed({ ...memory, said: withheld.filter((echo) => echo.kind === "message") });
    });
  const unseal = () =>
    act(
      () => setAccess(id, { sealed: false }),
      (done) => ({ message: "Unsealed", detail: alsoChanged(done) }),
    );
  return (
    <div className="stack">
      {revealed && <Statement text={revealed.text} tags={revealed.tags} />}
      {revealed && revealed.said.length > 0 && (
        <ul className="card echoes selectable" aria-label="Sealed with it">
          {revealed.said.map((echo) => (
            <li key={echo.id}>
              <EchoLine echo={echo} />
            </li>
          ))}
        </ul>
      )}
      <div className="card padded inline sealed">
        <Lock />
        <p className="grow">Sealed: hidden from every tool, the curator and search.</p>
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
