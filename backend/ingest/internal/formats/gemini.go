package formats

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

// gemini reads a Gemini CLI session. Later lines revise earlier ones, so it replays them all before giving any out.
type gemini struct {
	*File
	session, projectHash, title string
	subagent                    bool
	// messages has a place for each one, with no text for noise, since a rewind may name any of them.
	messages []geminiMessage
	places   map[string]int
	rewinds  []geminiRewind
}

type geminiMessage struct {
	memory.Turn
	calls []geminiCall
}

// A geminiRewind has the messages that were taken back, and the time of the next one, since it has none of its own.
type geminiRewind struct {
	undone []geminiMessage
	next   time.Time
}

func newGemini(f *File) recordReader { return &gemini{File: f, places: map[string]int{}} }

func (g *gemini) read(r *record) bool {
	switch {
	case r.has("$rewindTo"):
		g.rewindTo(r.str("$rewindTo"))
	case r.has("id"):
		g.put(geminiMessageOf(r.object))
	case r.has("$set"):
		g.readHeader(objectOf(r.get("$set")))
	default:
		if session := r.str("sessionId"); g.session != "" && session != "" && session != g.session {
			g.finish()
			*g = gemini{File: g.File, places: map[string]int{}}
		}
		g.readHeader(r.object)
	}
	return !g.subagent
}

// rewindTo drops every message if the id is unknown, as Gemini does, but then takes back none that is stored.
func (g *gemini) rewindTo(id string) {
	from, known := g.places[id]
	if known {
		g.rewinds = append(g.rewinds, geminiRewind{undone: slices.Clone(g.messages[from:])})
	}
	maps.DeleteFunc(g.places, func(_ string, place int) bool { return place >= from })
	g.messages = g.messages[:from]
}

func (g *gemini) readHeader(header object) {
	g.session = cmp.Or(g.session, header.str("sessionId"))
	g.projectHash = cmp.Or(header.str("projectHash"), g.projectHash)
	g.title = cmp.Or(header.str("summary"), g.title)
	g.subagent = g.subagent || header.str("kind") == "subagent"
	if list := header.get("messages"); list.IsArray() {
		g.merge(list)
	}
}

// merge takes a replacement list. Turns that it lacks were said all the same, so they stay; and one
// that comes back under a new id is not added again.
func (g *gemini) merge(list gjson.Result) {
	type words struct {
		role memory.Role
		text string
	}
	unmatched, called := map[words][]int{}, map[string]bool{}
	for place, message := range g.messages {
		said := words{message.Role, message.Text}
		unmatched[said] = append(unmatched[said], place)
		for _, call := range message.calls {
			called[call.id] = call.id != ""
		}
	}
	for item := range items(list) {
		message := geminiMessageOf(objectOf(item))
		message.calls = slices.DeleteFunc(message.calls, func(call geminiCall) bool { return called[call.id] })
		said := words{message.Role, message.Text}
		twins := unmatched[said]
		if _, known := g.places[message.ID]; known || message.Text == "" || len(twins) == 0 {
			g.put(message)
		} else if message.ID != "" {
			g.places[message.ID] = twins[0]
		}
		unmatched[said] = twins[min(1, len(twins)):]
	}
}

func (g *gemini) put(message geminiMessage) {
	if place, known := g.places[message.ID]; known {
		earlier := g.messages[place]
		// A call stays as it first ended: later versions mask its output, or lack it.
		message.ID, message.calls = earlier.ID, slices.Concat(earlier.calls, slices.DeleteFunc(message.calls, earlier.has))
		g.messages[place] = message
		return
	}
	if message.ID != "" {
		g.places[message.ID] = len(g.messages)
	}
	for i := len(g.rewinds) - 1; i >= 0 && g.rewinds[i].next.IsZero(); i-- {
		g.rewinds[i].next = message.Time
	}
	g.messages = append(g.messages, message)
}

func (m geminiMessage) has(call geminiCall) bool {
	return slices.ContainsFunc(m.calls, func(c geminiCall) bool { return c.id == call.id })
}

func geminiMessageOf(message object) geminiMessage {
	turn := memory.Turn{ID: strings.Clone(message.str("id")), Role: roleOf(message.str("type")), Time: message.time("timestamp")}
	switch turn.Role {
	case memory.Assistant:
		turn.Text = blockText(message.get("content"), nil)
	case memory.User:
		turn.Text = typedInGemini(message)
	}
	turn.Text = strings.Clone(turn.Text)
	return geminiMessage{turn, geminiCalls(message.get("toolCalls"))}
}

func (g *gemini) finish() {
	if g.subagent || g.base(2) == "chats" {
		g.LeftOut(0, subagentReason)
		return
	}
	if twin, found := strings.CutSuffix(g.base(0), ".json"); found && g.session != "" && strings.Contains(g.Beside(twin+".jsonl"), g.session) {
		g.LeftOut(0, "the .jsonl file beside it continues this chat")
		return
	}
	chat := Chat{Gemini, g.session, g.title, g.folder()}
	g.play(&chat, g.messages, func(turn memory.Turn, _ int) { g.Turn(chat, turn, 0) })
	for _, rewind := range g.rewinds {
		g.takeBack(chat, rewind)
	}
}

func (g *gemini) play(chat *Chat, messages []geminiMessage, give func(memory.Turn, int)) {
	var keys keyer
	work := workLog{give: give}
	for _, message := range messages {
		turn := message.Turn
		if turn.Text == "" && len(message.calls) == 0 {
			continue
		}
		chat.Key = cmp.Or(chat.Key, digest(turn.ID, turn.Text))
		turn.Key = keys.shared(chat.Key, turn)
		if done, ran := geminiShellMode(turn); ran {
			work.add(turn, chat.Folder, done)
		} else if hint, steers := steering(turn.Text); steers && turn.Role == memory.User {
			turn.Text = hint
			work.interject(turn)
		} else {
			work.say(turn, 0)
		}
		for _, call := range message.calls {
			work.add(memory.Turn{ID: call.id, Key: turn.Key + "/" + call.id, Time: cmp.Or(call.time, turn.Time)}, chat.Folder, call.deed)
		}
	}
	work.flush()
}

// takeBack is for the turns that an earlier reading stored, before the rewind was written.
func (g *gemini) takeBack(chat Chat, undo geminiRewind) {
	var rewind memory.Rewind
	g.play(&chat, undo.undone, func(turn memory.Turn, _ int) {
		rewind.From = cmp.Or(rewind.From, turn.Key)
		if !turn.Time.IsZero() {
			rewind.Before = later(rewind.Before, turn.Time.Add(time.Millisecond))
		}
	})
	if !undo.next.IsZero() && undo.next.Before(rewind.Before) {
		rewind.Before = undo.next
	}
	g.Rewind(chat, rewind)
}

// folder finds the project from the files above tmp/<project>/chats.
func (g *gemini) folder() string {
	if g.base(1) != "chats" {
		return ""
	}
	folder := strings.TrimSpace(g.Beside("../.project_root"))
	if folder != "" {
		return folder
	}
	g.besideJSON("../../../projects.json").Get("projects").ForEach(func(path, slug gjson.Result) bool {
		sum := sha256.Sum256([]byte(path.Str))
		if hash := hex.EncodeToString(sum[:]); slug.Str == g.base(2) || hash == g.base(2) || hash == g.projectHash {
			folder = path.Str
		}
		return folder == ""
	})
	return folder
}
