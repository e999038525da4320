package formats

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/ingest/internal/loose"
	"cairn/backend/memory"
)

// A field is what a member of a generic record, or a column of a table, means.
type field int

const (
	otherField field = iota
	textField
	roleField
	speakerField
	idField
	chatField
	timeField
	titleField
	folderField
	typeField
	tagsField
	stateField
	untilField
	confidenceField
	importanceField
	fieldCount
)

// fieldOf returns the meaning of a name. Where two names of a row mean the same, the lower rank wins.
func fieldOf(name string) (meaning field, rank int) {
	switch loose.Fold(name) {
	case "text":
		return textField, 0
	case "content", "memory":
		return textField, 1
	case "message", "body", "note", "notes", "fact", "value":
		return textField, 2
	case "role":
		return roleField, 0
	case "speaker":
		return speakerField, 0
	case "name", "author", "sender", "from":
		return speakerField, 1
	case "id":
		return idField, 0
	case "messageid", "memoryid", "uuid":
		return idField, 1
	case "conversation":
		return chatField, 0
	case "conversationid", "session", "sessionid", "thread", "threadid", "chat", "chatid":
		return chatField, 1
	case "time", "validfrom":
		return timeField, 0
	case "timestamp", "date", "datetime", "created", "createdat", "createtime", "ts", "when":
		return timeField, 1
	}
	return noteFieldOf(loose.Fold(name)), 0
}

func noteFieldOf(name string) field {
	switch name {
	case "title":
		return titleField
	case "folder", "cwd":
		return folderField
	case "type", "kind":
		return typeField
	case "tags", "tag", "labels", "categories", "category":
		return tagsField
	case "state", "status":
		return stateField
	case "validto", "until":
		return untilField
	case "confidence":
		return confidenceField
	case "importance":
		return importanceField
	}
	return otherField
}

// A row is a generic message or memory, by meaning.
type row struct {
	values [fieldCount]gjson.Result
	ranks  [fieldCount]int
	line   int
}

func (r *row) set(meaning field, rank int, value gjson.Result) {
	if held := r.values[meaning]; !held.Exists() || empty(held) || rank < r.ranks[meaning] && !empty(value) {
		r.values[meaning], r.ranks[meaning] = value, rank
	}
}

func empty(value gjson.Result) bool {
	return value.Type == gjson.Null || value.Type == gjson.String && value.Str == ""
}

func rowOf(o object, line int) *row {
	r := &row{}
	r.load(o, line)
	return r
}

func (r *row) load(o object, line int) {
	*r = row{line: line}
	for _, m := range o {
		meaning, rank := fieldOf(m.name)
		r.set(meaning, rank, m.value)
	}
}

func (r *row) has(meaning field) bool { return r.values[meaning].Exists() }

// label returns a field that is a name or an id, without the space around it.
func (r *row) label(meaning field) string {
	text := strings.TrimSpace(scalar(r.values[meaning]))
	// Spreadsheets and data frames turn the id 12 into 12.0.
	if whole, found := strings.CutSuffix(text, ".0"); found && meaning != textField && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return text
}

// who returns the role and the speaker's name. With no role, a speaker called "AI" stands for one.
func (r *row) who() (role memory.Role, speaker string, known bool) {
	speaker = r.label(speakerField)
	if name := r.label(roleField); !loose.Blank(name) {
		role, known = loose.Role(name)
		return role, speaker, known
	}
	for _, name := range []string{cmp.Or(speaker, r.values[speakerField].Get("role").Str), r.label(typeField)} {
		// People are called Claude too.
		if role, known = loose.Role(name); known && !strings.EqualFold(name, "claude") {
			return role, speaker, true
		}
	}
	return memory.User, speaker, true
}
