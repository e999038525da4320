package formats

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

// gemini reads a Gemini CLI session. Later lines revise earlier ones, so it replays them all before giving any out.
type gemini struct {
	*File
	session, projectHash, title string
	subagent                    bool
	// turns has a place for every message, with no text for noise, since a rewind may name any of them.
	turns  []memory.Turn
	places map[string]int
}

func newGemini(f *File) recordReader { return &gemini{File: f, places: map[string]int{}} }

func (g *gemini) read(r *record) bool {
	switch {
	case r.has("$rewindTo"):
		from := g.places[r.str("$rewindTo")]
		for _, turn := range g.turns[from:] {
			delete(g.places, turn.ID)
		}
		g.turns = g.turns[:from]
	case r.has("id"):
		g.put(geminiTurn(r.object))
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
	unmatched := map[words]int{}
	for _, turn := range g.turns {
		unmatched[words{turn.Role, turn.Text}]++
	}
	for item := range items(list) {
		turn := geminiTurn(objectOf(item))
		said := words{turn.Role, turn.Text}
		if _, known := g.places[turn.ID]; known || turn.Text == "" || unmatched[said] <= 0 {
			g.put(turn)
		}
		unmatched[said]--
	}
}

func (g *gemini) put(turn memory.Turn) {
	if place, known := g.places[turn.ID]; known {
		g.turns[place] = turn
		return
	}
	if turn.ID != "" {
		g.places[turn.ID] = len(g.turns)
	}
	g.turns = append(g.turns, turn)
}

func geminiTurn(message object) memory.Turn {
	turn := memory.Turn{ID: strings.Clone(message.str("id")), Role: roleOf(message.str("type")), Time: message.time("timestamp")}
	switch turn.Role {
	case memory.Assistant:
		turn.Text = blockText(message.get("content"), nil)
	case memory.User:
		turn.Text = typedInGemini(message)
	}
	turn.Text = strings.Clone(turn.Text)
	return turn
}

func typedInGemini(message object) string {
	keep := func(text string) string {
		if text = withoutElements(text, "hook_context"); opensWith(text, "<session_context>", "<state_snapshot>", "<hook_context>") {
			return ""
		}
		return text
	}
	text := cmp.Or(blockText(message.get("displayContent"), keep), blockText(message.get("content"), keep))
	if typed, _, found := strings.Cut(text, "--- Content from referenced files ---"); found {
		text = strings.TrimSpace(typed)
	}
	if opensWithCommand(text) {
		return ""
	}
	return text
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
	var keys keyer
	for _, turn := range g.turns {
		if turn.Text != "" {
			chat.Key = cmp.Or(chat.Key, digest(turn.ID, turn.Text))
			turn.Key = keys.shared(chat.Key, turn)
			g.Turn(chat, turn, 0)
		}
	}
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
