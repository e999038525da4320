package formats

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// codex reads a Codex CLI rollout. Each message is there twice: as an event, which is what the
// user saw, and as an item, which has injected context. Items count only where events are missing.
type codex struct {
	*File
	kept    codexState
	title   string
	payload object
	// held has the items that an event may yet repeat, and the turns that came after the first of them.
	held      []codexTurn
	heldBytes int

	work workLog
	// running has the commands that outlived their call. polls has the session of each write_stdin that awaits its result.
	running []codexProcess
	polls   map[string]string

	// While turns are under way, a later reading must start at resumeAt, with the state that was there.
	underWay   bool
	resumeAt   scan.Position
	resumeWith codexState
}

// Its lists are replaced, never changed, since resumeWith shares them.
type codexState struct {
	Thread string `json:"thread,omitempty"`
	Folder string `json:"folder,omitempty"`
	Branch string `json:"branch,omitempty"`
	Turn   string `json:"turn,omitempty"`
	// Cwd is the folder of the turn.
	Cwd string `json:"cwd,omitempty"`
	// Started is the time for items that have none of their own.
	Started  time.Time `json:"started,omitzero"`
	Subagent bool      `json:"subagent,omitempty"`
	HasTurns bool      `json:"has_turns,omitempty"`
	// HasEvents and HasReplyEvents say which items are no longer needed.
	HasEvents      bool `json:"has_events,omitempty"`
	HasReplyEvents bool `json:"has_reply_events,omitempty"`
	// Events and Items count prompts within Turn, so that "yes" twice is two turns. Commands counts the user's own after a prompt.
	Events   int `json:"events,omitempty"`
	Items    int `json:"items,omitempty"`
	Commands int `json:"commands,omitempty"`
	// The kind and digest of the last event: between versions, a message can come as both kinds.
	LastKind string `json:"last_kind,omitempty"`
	Last     string `json:"last,omitempty"`

	Request string `json:"request,omitempty"`
	// Prompts has the keys of the last few, which a rollback counts. One with nothing to take back has "".
	Prompts []string `json:"prompts,omitempty"`
	// Ended has the ids of the last few calls that were given before any event told of their end.
	Ended []string  `json:"ended,omitempty"`
	Copy  codexCopy `json:"copy,omitzero"`
}

type codexTurn struct {
	turn memory.Turn
	line int
	// itemOf is the role that an item came with, and empty for any other turn.
	itemOf memory.Role
}

func newCodex(f *File) recordReader {
	c := &codex{File: f, polls: map[string]string{}}
	c.work.give = func(turn memory.Turn, line int) { c.hold(codexTurn{turn: turn, line: line}) }
	return c
}

// isCodexHeader recognises the first line of a rollout from before records had an envelope.
func isCodexHeader(o object) bool {
	return o.has("id", "timestamp") && o.hasAny("instructions", "git") && !o.hasAny("text", "content")
}

func (c *codex) state() any {
	if c.underWay {
		return &c.resumeWith
	}
	return &c.kept
}

func (c *codex) restart(reached scan.Position) scan.Position {
	if c.underWay {
		return c.resumeAt
	}
	return reached
}

func (c *codex) read(r *record) bool {
	if c.kept.Subagent {
		return false
	}
	if !c.underWay {
		c.resumeAt, c.resumeWith, c.work.request = r.start, c.kept, c.kept.Request
	}
	c.payload.load(r.get("payload"))
	c.followCopy(r)
	switch r.str("type") {
	case "session_meta":
		c.readMeta(r)
	case "turn_context":
		c.kept.Cwd = c.payload.str("cwd")
		c.kept.Folder = cmp.Or(c.kept.Folder, c.kept.Cwd)
		c.enterTurn()
	case "event_msg":
		c.readEvent(r)
	case "response_item":
		c.readItem(r, c.payload)
	case "":
		c.kept.Thread, c.kept.Started = cmp.Or(c.kept.Thread, r.str("id")), cmp.Or(c.kept.Started, r.time("timestamp"))
		c.kept.Branch = cmp.Or(c.kept.Branch, r.get("git").Get("branch").Str)
	default:
		c.readItem(r, r.object)
	}
	c.kept.Request = c.work.request
	c.underWay = len(c.held)+len(c.running) > 0 || !c.work.idle()
	if c.kept.Subagent {
		c.LeftOut(0, subagentReason)
	}
	return !c.kept.Subagent
}

func (c *codex) readMeta(r *record) {
	id := c.payload.str("id", "session_id")
	if c.kept.Thread != "" {
		c.readLaterMeta(r, id)
		return
	}
	c.kept.Thread, c.kept.Folder, c.kept.Branch = id, c.payload.str("cwd"), c.payload.get("git").Get("branch").Str
	c.kept.Subagent = c.payload.get("source").Get("subagent").Exists()
	c.kept.Copy.Forked = cmp.Or(c.payload.time("timestamp"), r.time("timestamp"))
}

// enterTurn follows turn ids, which a fork keeps. Old versions number their turns, and those are no use.
func (c *codex) enterTurn() {
	if id := c.payload.str("turn_id"); len(id) >= uniqueIDLength && id != c.kept.Turn {
		c.kept.Turn, c.kept.Events, c.kept.Items, c.kept.Commands = id, 0, 0, 0
	}
}

func (c *codex) readEvent(r *record) {
	switch kind := c.payload.str("type"); kind {
	case "task_started", "turn_started":
		c.enterTurn()
	case "task_complete", "turn_complete", "turn_aborted":
		c.leaveRunning()
	case "thread_name_updated":
		c.title = c.payload.str("thread_name")
	case "thread_rolled_back":
		c.rollBack(r, c.payload.get("num_turns").Int())
	case "user_message":
		c.event(r, kind, c.payload, memory.User, blockText(c.payload.get("message"), promptInCodex))
	case "agent_message":
		c.event(r, kind, c.payload, memory.Assistant, blockText(c.payload.get("message"), nil))
	case "exec_command_end", "patch_apply_end":
		c.readEnd(r, c.payload)
	case "item_completed":
		c.readCompleted(r, kind, objectOf(c.payload.get("item")))
	}
}

func (c *codex) readCompleted(r *record, kind string, item object) {
	c.enterTurn()
	switch item.str("type") {
	case "UserMessage":
		c.event(r, kind, item, memory.User, blockText(item.get("content"), promptInCodex))
	case "AgentMessage":
		c.event(r, kind, item, memory.Assistant, blockText(item.get("content"), nil))
	case "Plan":
		c.work.interject(c.turnOf(r, item, memory.Assistant, item.str("text"), c.prompts()))
	case "CommandExecution", "FileChange":
		c.readEnd(r, item)
	}
}

func (c *codex) event(r *record, kind string, message object, role memory.Role, text string) {
	c.kept.HasEvents = true
	c.kept.HasReplyEvents = c.kept.HasReplyEvents || role == memory.Assistant
	c.release()
	if text == "" && role == memory.User && hasImage(message) {
		c.notePrompt("")
	}
	if text == "" || message.str("phase") == "commentary" {
		return
	}
	sum := digest(string(role), text)
	if sum == c.kept.Last && kind != c.kept.LastKind {
		return
	}
	c.kept.Last, c.kept.LastKind = sum, kind
	if role == memory.User {
		c.kept.Events++
	}
	c.give(c.message(r, message, role, text, c.kept.Events), r.line(), role)
}

func (c *codex) readItem(r *record, item object) {
	if item.str("type") != "message" {
		c.readCall(r, item)
		return
	}
	role := roleOf(item.str("role"))
	if role == memory.User && c.readUserCommand(r, item) || item.str("phase") == "commentary" || !c.needsItems(role) {
		return
	}
	text := blockText(item.get("content"), func(text string) string {
		if role == memory.Assistant {
			return text
		}
		if _, rest, found := strings.Cut(text, "<cwd>"); found && c.kept.Folder == "" && opensWith(text, "<environment_context>") {
			c.kept.Folder, _, _ = strings.Cut(rest, "<")
		}
		return promptInCodex(text)
	})
	if text == "" {
		return
	}
	if role == memory.User {
		c.kept.Items++
	}
	c.hold(codexTurn{c.message(r, item, role, strings.Clone(text), c.prompts()), r.line(), role})
}

// prompts returns the number of the prompt that is being answered.
func (c *codex) prompts() int {
	if c.kept.HasEvents {
		return c.kept.Events
	}
	return c.kept.Items
}

// message ends the work that came before a message, and returns the message's turn.
func (c *codex) message(r *record, message object, role memory.Role, text string, prompts int) memory.Turn {
	if role == memory.User || message.str("phase") == "final_answer" {
		c.leaveRunning()
	}
	c.work.flush()
	turn := c.turnOf(r, message, role, text, prompts)
	if role == memory.User {
		c.work.abandonCalls()
		c.work.request, c.kept.Commands = turn.Key, 0
		turn.Role, turn.Text = authorInCodex(text)
	}
	return turn
}

func (c *codex) needsItems(role memory.Role) bool {
	return role == memory.User && !c.kept.HasEvents || role == memory.Assistant && !c.kept.HasReplyEvents
}

func (c *codex) hold(next codexTurn) {
	c.held = append(c.held, next)
	if c.heldBytes += len(next.turn.Text) + rowOverhead; c.held[0].itemOf == "" || c.heldBytes > maxWaitingBytes {
		c.release()
	}
}

func (c *codex) release() {
	for _, held := range c.held {
		if held.itemOf == "" || c.needsItems(held.itemOf) {
			c.give(held.turn, held.line, held.itemOf)
		}
	}
	c.held, c.heldBytes = nil, 0
}

// turnOf gives an item and its event the same key, since a reading may fall between the two.
func (c *codex) turnOf(r *record, message object, role memory.Role, text string, prompts int) memory.Turn {
	at := cmp.Or(r.time("timestamp"), c.kept.Started)
	if c.kept.Thread == "" {
		c.kept.Thread = digest(at.String(), text)
	}
	turn := memory.Turn{ID: message.str("id"), Role: role, Time: at, Text: text, Branch: c.kept.Branch}
	if c.kept.Copy.Of != "" {
		turn.Time, turn.Branch = c.kept.Copy.tick(at), c.kept.Copy.Branch
	}
	chat := c.chat()
	turn.Key = digest(cmp.Or(c.kept.Turn, chat.Key), strconv.Itoa(prompts), string(role), text)
	turn.Folders = elsewhere(c.kept.Cwd, chat.Folder)
	return turn
}

func (c *codex) chat() Chat {
	if parent := c.kept.Copy; parent.Of != "" {
		return Chat{Format: Codex, Key: parent.Of, Folder: parent.Folder}
	}
	return Chat{Codex, c.kept.Thread, c.title, c.kept.Folder}
}

// give takes the role that a message came with, and "" for any other turn.
func (c *codex) give(turn memory.Turn, line int, role memory.Role) {
	if role == memory.User && blank(turn.Text) {
		c.notePrompt("")
	} else if role == memory.User {
		c.notePrompt(turn.Key)
	}
	c.kept.HasTurns = c.kept.HasTurns || c.kept.Copy.Of == ""
	if !c.kept.Copy.Unsure || c.kept.Turn != "" {
		c.Turn(c.chat(), turn, line)
	}
}

func (c *codex) flush() {
	c.work.flush()
	c.release()
}

func (c *codex) finish() {
	c.flush()
	if c.title != "" && c.kept.HasTurns {
		c.Retitle(c.chat())
	}
}
