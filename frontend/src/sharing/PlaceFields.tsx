import { useState } from "react";
import { Choice } from "../ui/Choice";
import { TextField } from "../ui/Field";
import { FolderField } from "../ui/FolderField";

/** The address and password of a hub. */
export function useHubFields(known = "") {
  const [hub, setHub] = useState(known);
  const [password, setPassword] = useState("");
  const fields = (
    <>
      <TextField label="Hub" dir="ltr" placeholder="postgres://USER@HOST/DATABASE" value={hub} onChange={setHub} />
      <TextField label="Password" type="password" dir="ltr" value={password} onChange={setPassword} />
    </>
  );
  return { place: { hub: hub.trim(), password }, fields };
}

/** Where a shared Block's carrier is: in a folder, or on a hub. */
export function usePlaceFields(folderHint: string, known: { folder?: string; hub?: string } = {}) {
  const [carrier, setCarrier] = useState(known.hub ? "hub" : "folder");
  const [folder, setFolder] = useState(known.folder ?? "");
  const hub = useHubFields(known.hub);
  const fields = (
    <>
      <div className="inline">
        <Choice
          label="Shared through"
          options={{ folder: "A synced folder", hub: "A team hub" }}
          value={carrier}
          onChange={setCarrier}
        />
      </div>
      {carrier === "hub" ? (
        <div className="field-row">{hub.fields}</div>
      ) : (
        <FolderField asks="Choose a synced folder" hint={folderHint} value={folder} onChange={setFolder} />
      )}
    </>
  );
  return carrier === "hub"
    ? { place: hub.place, given: hub.place.hub !== "", onHub: true, fields }
    : { place: { folder: folder.trim() }, given: folder.trim() !== "", onHub: false, fields };
}
