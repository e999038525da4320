package formats

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"cairn/backend/episode"
	"cairn/backend/ingest/internal/loose"
	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// cursorAgent reads one of Cursor's agent transcripts, which have neither ids nor times.
type cursorAgent struct {
	*File
	chat    Chat
	leftOut string
	keys    keyer
	unnamed opening
	tools   cursorTools
	work    workLog
	// now is the last time that a prompt gave.
	now time.Time
}

func newCursorAgent(f *File) *cursorAgent {
	c := &cursorAgent{File: f, chat: Chat{Format: CursorAgent}, unnamed: f.opening()}
	c.work.give = func(turn memory.Turn, line int) { c.Turn(c.chat, turn, line) }
	id := strings.TrimSuffix(f.base(0), path.Ext(f.base(0)))
	if uuid.Validate(id) == nil || f.base(1) == id || f.base(1) == "agent-transcripts" {
		c.chat.Key = id
	}
	for up := 1; up <= 2; up++ {
		if f.base(up) == "agent-transcripts" {
			c.chat.Folder = f.unflatten(f.base(up + 1))
		}
	}
	if f.base(1) == "subagents" {
		c.leftOut = subagentReason
	} else if f.seen[CursorDB+c.chat.Key] {
		c.leftOut = "Cursor's database holds the same chat"
	}
	return c
}

func (c *cursorAgent) read(r *record) bool {
	content := r.get("message").Get("content")
	switch role := roleOf(r.str("role")); role {
	case memory.User:
		// Once a block has the wrapper, the other blocks are injected too.
		if whole := blockText(content, nil); strings.Contains(whole, "<user_query>") {
			c.add(role, c.typed(whole), r.line())
		} else {
			c.add(role, blockText(content, c.typed), r.line())
		}
	case memory.Assistant:
		c.add(role, blockText(content, withoutRedactions), r.line())
		for block := range blocksOfType(content, "tool_use") {
			c.addCall(block.str("name"), block.get("input"))
		}
	}
	return c.leftOut == ""
}

// typed returns what a person typed, and learns the time and folder from the context around it.
func (c *cursorAgent) typed(text string) string {
	injected, _, _ := strings.Cut(text, "<user_query>")
	if _, written, _, found := cutElement(injected, "timestamp"); found {
		c.now = cmp.Or(loose.Time(written), c.now)
	}
	if _, info, _, found := cutElement(injected, "user_info"); found && c.chat.Folder == "" {
		_, rest, _ := strings.Cut(info, "Workspace Path: ")
		folder, _, _ := strings.Cut(rest, "\n")
		c.chat.Folder = strings.TrimSpace(folder)
	}
	if query, found := insideElements(text, "user_query"); found {
		return query
	}
	text = withoutElements(text, "timestamp")
	if opensWith(text, "<user_info>", "<rules>", "<attached_files>", "<additional_data>", "<system_reminder>", "<system-reminder>",
		"<project_layout>", "<git_status>", "<open_and_recently_viewed_files>", "<agent_transcripts>", "<agent_skills>",
		"<cursor_commands>", "<external_links>", "<image_files>", "<system_notification>", "<mcp_", "[Previous conversation summary]") {
		return ""
	}
	return text
}

func withoutRedactions(text string) string {
	if !strings.Contains(text, "[REDACTED]") {
		return text
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "[REDACTED]", ""))
}

func (c *cursorAgent) add(role memory.Role, text string, line int) {
	if blank(text) || c.leftOut != "" {
		return
	}
	turn := memory.Turn{Role: role, Time: c.now, Text: text}
	c.unnamed.add(turn, func(opening string) {
		// Keys come from content alone, so that a copy under another name adds nothing.
		turn.Key = c.keys.within(opening, turn)
		turn.Time = cmp.Or(turn.Time, c.Modified.UTC())
		c.chat.Key = cmp.Or(c.chat.Key, opening)
		c.work.say(turn, line)
	})
}

// addCall takes a call, of which these transcripts never give the result.
func (c *cursorAgent) addCall(name string, input gjson.Result) {
	done := c.tools.call(name, input).end(toolResult{outcome: episode.Started})
	if done.empty() || c.leftOut != "" {
		return
	}
	now := c.now
	c.unnamed.then(func(opening string) {
		key := c.keys.within(opening, memory.Turn{Time: now, Text: done.steps[0].String()})
		c.work.add(memory.Turn{Key: key, Time: cmp.Or(now, c.Modified.UTC())}, c.chat.Folder, done)
	})
}

func (c *cursorAgent) finish() {
	c.unnamed.settle()
	if c.work.flush(); c.leftOut != "" {
		c.LeftOut(0, c.leftOut)
	}
}

func isCursorText(head string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	return strings.TrimSpace(first) == "user:"
}

// readCursorText reads the older transcripts in plain text.
func readCursorText(ctx context.Context, f *File, text *scan.Text) error {
	c := newCursorAgent(f)
	defer c.finish()
	var body strings.Builder
	var role memory.Role
	var start int
	var call cursorTextCall
	endCall := func() {
		if call.name != "" {
			c.addCall(call.name, call.input())
		}
		call = cursorTextCall{}
	}
	give := func() {
		endCall()
		if said := strings.TrimSpace(body.String()); role == memory.User {
			c.add(role, c.typed(said), start)
		} else {
			c.add(role, withoutRedactions(said), start)
		}
		body.Reset()
	}
	defer give()
	inTool := false
	return eachLine(ctx, text, func(line string, number int) {
		switch marker := strings.TrimRight(line, " \t"); {
		case marker == "user:" || marker == "assistant:":
			give()
			role, start, inTool = roleOf(line), number, false
		case strings.HasPrefix(line, "[Thinking]") || strings.HasPrefix(line, "[Tool call]") || strings.HasPrefix(line, "[Tool result]"):
			endCall()
			if name, found := strings.CutPrefix(line, "[Tool call]"); found && role == memory.Assistant {
				call.name = strings.TrimSpace(name)
			}
			inTool = true
		case inTool && (line == "" || line[0] == ' ' || line[0] == '\t'):
			call.take(line)
		case body.Len() > 2*memory.MaxMessageBytes:
		default:
			endCall()
			inTool = false
			body.WriteString(line)
			body.WriteByte('\n')
		}
	})
}
