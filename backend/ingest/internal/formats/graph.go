package formats

import (
	"cmp"

	"cairn/backend/memory"
)

// readGraphRecord reads a line of the MCP reference memory server or a look-alike, or a whole graph as its tool returns it.
func readGraphRecord(f *File, r *record) {
	if !r.hasAny("entities", "relations") || r.has("name") {
		readGraphItem(f, r.object, r.line())
		return
	}
	for _, list := range []string{"entities", "relations"} {
		for item := range items(r.get(list)) {
			readGraphItem(f, objectOf(item), r.line())
		}
	}
}

func readGraphItem(f *File, item object, line int) {
	created := item.time("createdAt", "_savedAt")
	note := memory.Note{Format: MCPMemory, Author: memory.Assistant, ValidFrom: created}
	name, from, to := item.str("name"), item.str("from"), item.str("to")
	switch {
	case from != "" && to != "":
		relation := cmp.Or(item.str("relationType"), "is related to")
		note.Type, note.Text = memory.Relation, from+" "+relation+" "+to
		note.Metadata = map[string]string{"from": from, "relation": relation, "to": to}
		f.Note(note, line)
	case name == "":
		f.Problem(line, "the record is neither an entity nor a relation")
	default:
		kind := item.str("entityType")
		note.ID, note.Metadata = name, map[string]string{"entity": name, "entity_type": kind}
		for observation := range items(item.get("observations")) {
			details := objectOf(observation)
			// An observation such as "Prefers tabs" means nothing without its entity.
			if text := cmp.Or(scalar(observation), details.str("text", "content")); !blank(text) {
				note.Type, note.Text, note.ValidFrom = memory.Fact, name+": "+text, cmp.Or(details.time("timestamp"), created)
				f.Note(note, line)
			}
		}
		if note.Text == "" && kind != "" {
			note.Type, note.Text = memory.EntityNote, name+" ("+kind+")"
			f.Note(note, line)
		}
	}
}
