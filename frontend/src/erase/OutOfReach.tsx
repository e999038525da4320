import type { Schemas } from "../api/client";
import { useClientTitle } from "../clients/clients";

export function OutOfReach({ places }: { places: Schemas["OutOfReach"] }) {
  const titleOf = useClientTitle();
  const lines = [
    ...(places.files ?? []).map((file) => `The file that it came from: ${file}`),
    ...(places.given_to ?? []).map(
      (client) => `${titleOf(client)}, which was given it, and the company behind that tool`,
    ),
    ...(places.shared ?? []).map((block) => `Members’ copies of ${block}, until they sync`),
    ...(places.setup ?? []).map(
      (what) => `Your ${what}, which name it and are in use. Change them, then erase it again`,
    ),
    ...(places.waiting ?? []).map((copy) => `For now, ${copy}`),
    "Any bundle that you exported, and any copy of Cairn’s folder",
  ];
  return (
    <div>
      <h3 className="erase-heading">What Cairn cannot erase</h3>
      <ul className="erase-places soft selectable">
        {lines.map((line, i) => (
          <li key={i}>{line}</li>
        ))}
      </ul>
    </div>
  );
}
