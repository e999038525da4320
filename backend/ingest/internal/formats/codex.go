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
	// items wait here until it is clear that no event repeats them.
	items     []codexItem
	itemBytes int
}

type codexState struct {
	Thread string `json:"thread,omitempty"`
	Folder string `json:"folder,omitempty"`
	Turn   string `json:"turn,omitempty"`
	// Started is the time for items that have none of their own.
	Started  time.Time `json:"started,omitzero"`
	Subagent bool      `json:"subagent,omitempty"`
	HasTurns bool      `json:"has_turns,omitempty"`
	// HasEvents and HasReplyEvents say which items are no longer needed.
	HasEvents      bool `json:"has_events,omitempty"`
	HasReplyEvents bool `json:"has_reply_events,omitempty"`
	// Events and Items count prompts within Turn, so that "yes" twice is two turns.
	Events int `json:"events,omitempty"`
	Items  int `json:"items,omitempty"`
	// The kind and digest of the last event: between versions, a message can come as both kinds.
	LastKind string `json:"last_kind,omitempty"`
	Last     string `json:"last,omitempty"`
}

type codexItem struct {
	turn memory.Turn
	line int
}

func newCodex(f *File) recordReader { return &codex{File: f} }

// isCodexHeader recognises the first line of a rollout from before records had an envelope.
func isCodexHeader(o object) bool {
	return o.has("id", "timestamp") && o.hasAny("instructions", "git") && !o.hasAny("text", "content")
}

func (c *codex) state() any { return &c.kept }

func (c *codex) restart(reached scan.Position) (scan.Position, bool) {
	return reached, len(c.items) == 0
}

func (c *codex) read(r *record) bool {
	if c.kept.Subagent {
		return false
	}
	c.payload.load(r.get("payload"))
	switch r.str("type") {
	case "session_meta":
		// A fork repeats its parent's record after its own.
		if c.kept.Thread == "" {
			c.kept.Thread, c.kept.Folder = c.payload.str("id", "session_id"), c.payload.str("cwd")
			c.kept.Subagent = c.payload.get("source").Get("subagent").Exists()
		}
	case "turn_context":
		c.kept.Folder = cmp.Or(c.kept.Folder, c.payload.str("cwd"))
		c.enterTurn()
	case "event_msg":
		c.readEvent(r)
	case "response_item":
		c.readItem(r, c.payload)
	case "message":
		c.readItem(r, r.object)
	case "":
		c.kept.Thread, c.kept.Started = cmp.Or(c.kept.Thread, r.str("id")), cmp.Or(c.kept.Started, r.time("timestamp"))
	}
	if c.kept.Subagent {
		c.LeftOut(0, subagentReason)
	}
	return !c.kept.Subagent
}

// enterTurn follows turn ids, which a fork keeps. Old versions number their turns, and those are no use.
func (c *codex) enterTurn() {
	if id := c.payload.str("turn_id"); len(id) >= uniqueIDLength && id != c.kept.Turn {
		c.kept.Turn, c.kept.Events, c.kept.Items = id, 0, 0
	}
}

func (c *codex) readEvent(r *record) {
	switch kind := c.payload.str("type"); kind {
	case "task_started", "turn_started":
		c.enterTurn()
	case "thread_name_updated":
		c.title = c.payload.str("thread_name")
	case "user_message":
		c.event(r, kind, c.payload, memory.User, blockText(c.payload.get("message"), typedInCodex))
	case "agent_message":
		c.event(r, kind, c.payload, memory.Assistant, blockText(c.payload.get("message"), nil))
	case "item_completed":
		c.enterTurn()
		switch item := objectOf(c.payload.get("item")); item.str("type") {
		case "UserMessage":
			c.event(r, kind, item, memory.User, blockText(item.get("content"), typedInCodex))
		case "AgentMessage":
			c.event(r, kind, item, memory.Assistant, blockText(item.get("content"), nil))
		}
	}
}

func (c *codex) event(r *record, kind string, message object, role memory.Role, text string) {
	c.kept.HasEvents = true
	c.kept.HasReplyEvents = c.kept.HasReplyEvents || role == memory.Assistant
	c.releaseItems()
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
	c.give(c.turnOf(r, message, role, text, c.kept.Events), r.line())
}

func (c *codex) readItem(r *record, item object) {
	role := roleOf(item.str("role"))
	if item.str("type") != "message" || item.str("phase") == "commentary" || !c.needsItems(role) {
		return
	}
	text := blockText(item.get("content"), func(text string) string {
		if role == memory.Assistant {
			return text
		}
		if _, rest, found := strings.Cut(text, "<cwd>"); found && c.kept.Folder == "" && opensWith(text, "<environment_context>") {
			c.kept.Folder, _, _ = strings.Cut(rest, "<")
		}
		return typedInCodex(text)
	})
	if text == "" {
		return
	}
	if role == memory.User {
		c.kept.Items++
	}
	prompts := c.kept.Items
	if c.kept.HasEvents {
		prompts = c.kept.Events
	}
	c.items = append(c.items, codexItem{c.turnOf(r, item, role, strings.Clone(text), prompts), r.line()})
	if c.itemBytes += len(text) + rowOverhead; c.itemBytes > maxWaitingBytes {
		c.releaseItems()
	}
}

func (c *codex) needsItems(role memory.Role) bool {
	return role == memory.User && !c.kept.HasEvents || role == memory.Assistant && !c.kept.HasReplyEvents
}

func (c *codex) releaseItems() {
	for _, item := range c.items {
		if c.needsItems(item.turn.Role) {
			c.give(item.turn, item.line)
		}
	}
	c.items, c.itemBytes = nil, 0
}

// turnOf gives an item and its event the same key, since a reading may fall between the two.
func (c *codex) turnOf(r *record, message object, role memory.Role, text string, prompts int) memory.Turn {
	at := cmp.Or(r.time("timestamp"), c.kept.Started)
	if c.kept.Thread == "" {
		c.kept.Thread = digest(at.String(), text)
	}
	key := digest(cmp.Or(c.kept.Turn, c.kept.Thread), strconv.Itoa(prompts), string(role), text)
	return memory.Turn{ID: message.str("id"), Key: key, Role: role, Time: at, Text: text}
}

func (c *codex) chat() Chat { return Chat{Codex, c.kept.Thread, c.title, c.kept.Folder} }

func (c *codex) give(turn memory.Turn, line int) {
	c.kept.HasTurns = true
	c.Turn(c.chat(), turn, line)
}

func (c *codex) finish() {
	c.releaseItems()
	if c.title != "" && c.kept.HasTurns {
		c.Retitle(c.chat())
	}
}

func typedInCodex(text string) string {
	if opensWith(text, "<environment_context>", "<user_instructions>", "# AGENTS.md", "<INSTRUCTIONS>", "<turn_aborted>",
		"<skill>", "<subagent_notification>", "<recommended_plugins>", "<goal_context>", "<codex_internal_context",
		"<user_shell_command>", "<user_action>", "<image name=", "<image>", "</image>") {
		return ""
	}
	if _, request, found := strings.Cut(text, "## My request for Codex:"); found {
		return strings.TrimSpace(request)
	}
	return text
}
