package formats

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/ingest/internal/loose"
	"cairn/backend/memory"
)

// messages reads rows that are messages: generic JSON Lines, OpenAI-style lists, and tables with a role column.
type messages struct {
	*File
	format  string
	keys    keyer
	unnamed opening
	dates   calendar
	row     row
}

func newMessages(f *File, format string) *messages {
	return &messages{File: f, format: format, unnamed: f.opening(), dates: f.calendar()}
}

func (m *messages) read(r *record) bool {
	m.row.load(r.object, r.line())
	if list := messageList(r.object); list.Exists() {
		m.readList(&m.row, list)
	} else if m.row.has(textField) || m.row.has(roleField) {
		m.add(&m.row, Chat{}, &m.unnamed)
	} else {
		m.Problem(r.line(), `the record has no "text" or "content"`)
	}
	return true
}

// messageList returns the messages of a record that holds a whole conversation.
func messageList(o object) gjson.Result {
	for _, name := range []string{"messages", "conversations"} {
		if list := o.get(name); list.IsArray() {
			return list
		}
	}
	return gjson.Result{}
}

func (m *messages) readList(header *row, list gjson.Result) {
	chat := Chat{
		Key:   cmp.Or(header.label(chatField), header.label(idField)),
		Title: header.label(titleField), Folder: header.label(folderField),
	}
	// Only a file's first conversation can be followed from one reading to the next.
	unnamed := &m.unnamed
	if unnamed.key != "" || len(unnamed.waiting) > 0 {
		unnamed = &opening{}
	}
	for item := range items(list) {
		m.add(rowOf(objectOf(item), header.line), chat, unnamed)
	}
	unnamed.settle()
}

func (m *messages) add(r *row, chat Chat, unnamed *opening) {
	role, speaker, known := r.who()
	text := blockText(r.values[textField], nil)
	switch {
	case !known:
		m.Problem(r.line, `the role is neither "user" nor "assistant"`)
		return
	case text == "" && role == memory.User && !r.values[textField].IsArray():
		m.Problem(r.line, "the message has no text")
		return
	case text == "" || role == "":
		return
	}
	chat = Chat{
		m.format, cmp.Or(r.label(chatField), chat.Key), cmp.Or(chat.Title, r.label(titleField)),
		cmp.Or(r.label(folderField), chat.Folder),
	}
	// Keys go by the time as it is written, so that reading the file again in another zone adds nothing.
	line, date, written := r.line, loose.Parse(r.label(timeField)), loose.ParseIn(r.label(timeField), time.UTC)
	turn := memory.Turn{ID: r.label(idField), Role: role, Speaker: speaker, Time: written.Time, Text: text}
	give := func(key string) {
		m.dates.add(line, len(text), func(order loose.Order) {
			chat.Key, turn.Time = key, written.In(order)
			turn.Key, turn.Time = m.keys.within(key, turn), date.In(order)
			m.Turn(chat, turn, line)
		}, date)
	}
	if chat.Key != "" {
		give(chat.Key)
	} else {
		unnamed.add(turn, give)
	}
}

func (m *messages) finish() {
	m.unnamed.settle()
	m.dates.release()
}

// isMessage reports whether a record is a generic message. Any JSON may have a member called
// "text", so outside JSON Lines it takes a second member that a message would have.
func isMessage(o object, ownLine bool) bool {
	r := rowOf(o, 0)
	text := r.values[textField]
	if _, known := loose.Role(cmp.Or(r.label(roleField), r.label(speakerField))); known && r.has(textField) {
		return !text.IsObject() || text.Get("text").Exists()
	}
	if r.ranks[textField] > 1 || text.Type != gjson.String && blockText(text, nil) == "" || text.IsObject() {
		return false
	}
	return ownLine || !r.has(otherField) || r.has(chatField) || r.has(roleField)
}

func isMessageList(o object) bool {
	list := messageList(o)
	return list.Exists() && (isMessage(objectOf(list.Get("0")), false) || len(o) == 1 && !list.Get("0").Exists())
}
