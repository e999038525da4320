import { useState } from "react";
import { useChange } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";
import { Button } from "../ui/Button";
import { Dialog, FormError, useClose } from "../ui/Dialog";
import { Loading } from "../ui/Placeholder";
import { EchoChoices, EchoLine } from "./EchoLine";
import "./memory.css";

/** Shows what is withheld with a memory or a message, and offers to withhold what may say it too. */
export function EchoesDialog({ id }: { id: string }) {
  const onClose = useClose();
  const params = { path: { ref: id } };
  const list = useGet("/v1/memories/{ref}/echoes", params, { gcTime: 0 });
  const [unticked, setUnticked] = useState<string[]>([]);
  const withhold = useChange((ids: string[]) =>
    result(api.POST("/v1/memories/{ref}/echoes", { params, body: { ids } })),
  );
  const show = useChange((ref: string) => result(api.POST("/v1/memories/{ref}/restore", at(ref))));
  const { withheld = [], possible = [] } = list.data ?? {};
  const chosen = possible.map((echo) => echo.id).filter((one) => !unticked.includes(one));
  const canShow = (echo: Schemas["Echo"]) => !echo.source && echo.kind === "message";
  return (
    <Dialog wide title="What repeats it">
      <div className="dialog-body">
        {!list.data && !list.error && <Loading>Looking for it…</Loading>}
        {list.data && withheld.length + possible.length === 0 && <p>Cairn has found nothing else that says it.</p>}
        {possible.length > 0 && (
          <>
            <p>These may say it too, and AI tools can still get them.</p>
            <EchoChoices
              label="May say it too"
              echoes={possible}
              ticked={(one) => !unticked.includes(one)}
              onTick={(one, ticked) =>
                setUnticked(ticked ? unticked.filter((other) => other !== one) : [...unticked, one])
              }
            />
          </>
        )}
        {withheld.length > 0 && (
          <>
            <p>These are withheld with it, and come back when it does.</p>
            <ul className="card echoes" aria-label="Withheld with it">
              {withheld.map((echo) => (
                <li key={echo.id} className="inline">
                  <EchoLine echo={echo} />
                  {canShow(echo) && (
                    <Button size="small" disabled={show.isPending} onClick={() => show.mutate(echo.id)}>
                      Don’t withhold
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          </>
        )}
        <FormError error={list.error ?? withhold.error ?? show.error} />
      </div>
      <div className="dialog-actions">
        <Button onClick={onClose}>Done</Button>
        {possible.length > 0 && (
          <Button
            variant="primary"
            disabled={!chosen.length || withhold.isPending}
            onClick={() => withhold.mutate(chosen)}
          >
            Withhold these too
          </Button>
        )}
      </div>
    </Dialog>
  );
}
