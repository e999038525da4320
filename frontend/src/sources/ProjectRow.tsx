import { Folder, FolderX } from "lucide-react";
import { nameOption } from "../blocks/block";
import { grantOn, useClients, useClientTitle, useOpenBlocks } from "../clients/clients";
import { Select } from "../ui/Field";
import { Row } from "../ui/Page";
import { excluded, lastName, noRule, useHomePaths } from "./rules";

export function usePlaces(): [value: string, label: string][] {
  return [...useOpenBlocks().map(nameOption), [excluded, "Keep out of Cairn"]];
}

interface Props {
  project: string;
  note?: string;
  /** Its rule names a folder that is not there. */
  missing?: boolean;
  /** Where it goes if it has no rule, if that is known. */
  otherwise?: string;
  place: string;
  onChange: (place: string) => void;
}

export function ProjectRow({ project, note, missing, otherwise, place, onChange }: Props) {
  const path = useHomePaths().shorten(project);
  const places = usePlaces();
  if (place && !places.some(([value]) => value === place)) places.push([place, `${place} (deleted)`]);
  const titleOf = useClientTitle();
  const shutOut = (useClients().data ?? [])
    .filter((client) => place && place !== excluded && client.state === "approved" && !grantOn(client, place))
    .map((client) => titleOf(client.name));
  return (
    <Row
      icon={place === excluded ? <FolderX /> : <Folder />}
      title={lastName(project)}
      note={
        <>
          {note ? `${path} · ${note}` : path}
          {missing && <p>Not found. If a repository has moved, its rule follows once a tool works there.</p>}
          {shutOut.length > 0 && (
            <p>
              No memory in this project for {shutOut.join(", ")}: no access to {place}
            </p>
          )}
        </>
      }
    >
      <Select
        inline
        label={`Block for ${path}`}
        options={[[noRule, otherwise ? `${otherwise} (no rule)` : "No rule"], ...places]}
        value={place}
        onChange={onChange}
      />
    </Row>
  );
}
