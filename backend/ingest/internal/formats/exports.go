package formats

import (
	"cmp"

	"github.com/tidwall/gjson"

	"cairn/backend/ingest/internal/loose"
	"cairn/backend/memory"
)

// readOpenMemory reads OpenMemory's memories.json, or a line of its memories.jsonl.
func readOpenMemory(f *File, r *record) {
	if !r.has("memories") {
		readOpenMemoryRow(f, r.object, nil, r.line())
		return
	}
	names := map[string]string{}
	for _, table := range []string{"apps", "categories"} {
		for item := range items(r.get(table)) {
			names[table+scalar(item.Get("id"))] = item.Get("name").Str
		}
	}
	for item := range items(r.get("memories")) {
		readOpenMemoryRow(f, objectOf(item), names, 0)
	}
}

func readOpenMemoryRow(f *File, row object, names map[string]string, line int) {
	note := memory.Note{
		Format: OpenMemory, ID: row.str("id"), Text: row.str("content"), Author: memory.Assistant, State: loose.State(row.str("state")),
		Tags: stringsOf(row.get("categories")), Metadata: metadataOf(row.get("metadata")), ValidFrom: row.time("created_at"),
	}
	// An export holds each memory in both files.
	if note.ID != "" && !f.remember(digest(OpenMemory, note.ID, note.Text)) {
		return
	}
	for _, id := range stringsOf(row.get("category_ids")) {
		note.Tags = append(note.Tags, names["categories"+id])
	}
	note.Metadata["app"] = cmp.Or(row.str("app"), names["apps"+row.str("app_id")])
	giveExported(f, note, line)
}

func readMemoirsMemory(f *File, r *record) {
	note := memory.Note{
		Format: Memoirs, ID: r.str("id"), Text: r.str("content"), Author: memory.Assistant, Type: loose.Type(r.str("type")),
		Confidence: loose.Share(r.str("confidence")), Importance: loose.Share(r.str("importance")), Metadata: metadataOf(r.get("metadata_json")),
		ValidFrom: r.time("valid_from", "created_at"), ValidTo: r.time("valid_to"),
	}
	if note.Type == "" {
		note.Type, note.Tags = memory.Fact, []string{r.str("type")}
	}
	if r.str("superseded_by") != "" {
		note.State = memory.Superseded
	} else if r.str("archived_at") != "" {
		note.State = memory.Archived
	}
	note.Metadata["namespace"], note.Metadata["superseded_by"] = r.str("namespace"), r.str("superseded_by")
	giveExported(f, note, r.line())
}

// memoirsChat reads one of memoirs' conversations: a header, then its messages.
type memoirsChat struct {
	*messages
	chat Chat
}

func newMemoirsChat(f *File) recordReader { return &memoirsChat{messages: newMessages(f, Memoirs)} }

func (m *memoirsChat) read(r *record) bool {
	switch r.str("__type__") {
	case "conversation":
		m.chat = Chat{Key: r.str("id"), Title: r.str("title")}
	case "message":
		m.add(rowOf(r.object, r.line()), m.chat, &m.unnamed)
	}
	return true
}

func readMemCore(f *File, r *record) {
	r.get("core").Get("blocks").ForEach(func(id, value gjson.Result) bool {
		block := objectOf(value)
		f.Note(memory.Note{
			Format: MemCore, ID: id.Str, Text: block.str("content"), Author: memory.Assistant, Tags: []string{"core"}, Importance: 1,
			Metadata: map[string]string{"label": block.str("label"), "priority": block.str("priority")},
		}, 0)
		return true
	})
	r.get("archival").Get("entries").ForEach(func(id, value gjson.Result) bool {
		entry := objectOf(value)
		giveExported(f, memory.Note{
			Format: MemCore, ID: id.Str, Text: entry.str("content"), Author: memory.Assistant,
			Metadata: metadataOf(entry.get("metadata")), ValidFrom: entry.time("created_at"),
		}, 0)
		return true
	})
	chat := newMessages(f, MemCore)
	chat.readList(&row{}, r.get("recall").Get("messages"))
	chat.finish()
}

func giveExported(f *File, note memory.Note, line int) {
	if blank(note.Text) {
		f.Problem(line, "the memory has no text")
		return
	}
	f.Note(note, line)
}

// metadataOf flattens an object, which may have come as a string of JSON. The map is never nil.
func metadataOf(value gjson.Result) map[string]string {
	if value.Type == gjson.String {
		value = parseJSON(value.Str)
	}
	metadata := map[string]string{}
	for _, m := range objectOf(value) {
		metadata[m.name] = m.value.String()
	}
	return metadata
}
