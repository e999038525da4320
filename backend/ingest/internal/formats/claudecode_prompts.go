package formats

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

// A claudeCodePrompt is the key of a prompt, and a digest of the record that it followed.
type claudeCodePrompt struct {
	Key   string `json:"key"`
	After string `json:"after,omitempty"`
}

// maxRewind is how many prompts back a rewind is noticed.
const maxRewind = 64

func (c *claudeCode) lastPrompt() string {
	if n := len(c.kept.Prompts); n > 0 {
		return c.kept.Prompts[n-1].Key
	}
	return ""
}

func (c *claudeCode) readPrompt(r *record, content gjson.Result, withResults bool) {
	if c.readShellMode(r, content) || !byPerson(r.object) {
		return
	}
	text := blockText(content, TypedInClaudeCode)
	if text == "" {
		return
	}
	turn := c.turnOf(r, memory.User, text)
	if withResults {
		// It was typed with an approval, and other calls may still be running.
		c.queue.recorded(text)
		c.work.interject(turn)
		return
	}
	c.giveQueued(r)
	c.flush()
	c.queue.arrived()
	c.work.abandonCalls()
	c.userCommand = ""
	c.markResume(r.start)
	// Accepting a plan starts a conversation whose first prompt is the model's own text.
	if r.has("planContent") || opensWith(text, "Implement the following plan:\n") {
		turn.Role = memory.Assistant
	}
	c.notePrompt(turn, r.str("parentUuid"))
	c.work.request = c.lastPrompt()
	c.give(turn, r.line())
}

// byPerson tells the editor extension and the desktop app, which drive Claude Code through its SDK, from scripts that do.
func byPerson(r object) bool {
	if origin := r.get("origin").Get("kind").Str; origin != "" {
		return origin == "human"
	}
	source := r.str("promptSource")
	return source != "system" && (source != "sdk" || listed("claude-vscode claude-desktop", r.str("entrypoint")))
}

// notePrompt takes back an earlier prompt that followed the same record: the user went back, and typed this one instead.
func (c *claudeCode) notePrompt(turn memory.Turn, parent string) {
	prompt, earlier := claudeCodePrompt{Key: strings.Clone(turn.Key)}, c.kept.Prompts
	if parent != "" {
		prompt.After = digest(parent)
		if at := slices.IndexFunc(earlier, func(p claudeCodePrompt) bool { return p.After == prompt.After }); at >= 0 {
			if earlier[at].Key != prompt.Key {
				c.Rewind(c.chat(), memory.Rewind{From: earlier[at].Key, Before: turn.Time})
			}
			earlier = earlier[:at]
		}
	}
	c.kept.Prompts = withLatest(earlier, prompt, maxRewind)
}

func (c *claudeCode) readAttachment(r *record) {
	c.message.load(r.get("attachment"))
	if c.message.str("type") == "queued_command" && c.message.str("commandMode") == "prompt" && !c.message.get("isMeta").Bool() {
		text := blockText(c.message.get("prompt"), TypedInClaudeCode)
		if c.queue.recorded(text); byPerson(c.message) {
			c.work.interject(c.turnOf(r, memory.User, text))
		}
	}
}

// giveQueued gives the prompts that the model was handed while it worked. r is the next record, which says where that was.
func (c *claudeCode) giveQueued(r *record) {
	for _, prompt := range c.queue.handed {
		turn := c.turnOf(r, memory.User, prompt.text)
		turn.ID, turn.Key, turn.Time = "", prompt.key, prompt.time
		c.work.interject(turn)
	}
	c.queue.handed = nil
}

// A promptQueue follows what the user typed while the agent was busy. Some versions record it nowhere else.
type promptQueue struct {
	waiting, handed []queuedPrompt
	// released is set from when a prompt leaves the queue to start a turn until its own record comes.
	released bool
}

// A queuedPrompt has no text if nobody typed it, or if another record gives it.
type queuedPrompt struct {
	key, text string
	time      time.Time
}

const maxQueued = 100

func (q *promptQueue) empty() bool { return len(q.waiting)+len(q.handed) == 0 && !q.released }

func (q *promptQueue) apply(r *record) {
	text := strings.Clone(blockText(r.get("content"), TypedInClaudeCode))
	switch operation := r.str("operation"); {
	case operation == "enqueue" && len(q.waiting) < maxQueued:
		if opensWithCommand(text) {
			text = ""
		}
		q.waiting = append(q.waiting, queuedPrompt{key: digest("queued", r.str("timestamp"), text), text: text})
	case operation == "popAll":
		// The user took them back to edit them.
		q.waiting = nil
	case len(q.waiting) > 0 && (operation == "remove" || operation == "dequeue"):
		at := max(0, slices.IndexFunc(q.waiting, func(p queuedPrompt) bool { return text != "" && p.text == text }))
		if q.released = operation == "dequeue"; !q.released {
			q.waiting[at].time = r.time("timestamp")
			q.handed = append(q.handed, q.waiting[at])
		}
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
}

// recorded is for a prompt that has a record of its own.
func (q *promptQueue) recorded(text string) {
	for _, list := range [][]queuedPrompt{q.handed, q.waiting} {
		if at := slices.IndexFunc(list, func(p queuedPrompt) bool { return p.text == text }); at >= 0 {
			list[at].text = ""
			return
		}
	}
}

// arrived is for a prompt that starts a turn. If it did not come from the queue, what waits there was lost with its process.
func (q *promptQueue) arrived() {
	if !q.released {
		q.waiting = nil
	}
	q.released = false
}

// opensWithCommand tells "/chat save" from "/etc/hosts is wrong".
func opensWithCommand(text string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return strings.HasPrefix(word, "/") && !strings.ContainsAny(word[1:], "/.*")
}

// TypedInClaudeCode returns the part of a user block that a person typed.
func TypedInClaudeCode(text string) string {
	text = withoutElements(text, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
	if opensWith(text, "<command-name>", "<command-message>", "<command-args>") {
		// One word after a command is a setting, as in "/model opus". More is a request.
		if arguments, _ := insideElements(text, "command-args"); strings.ContainsAny(arguments, " \n") {
			return arguments
		}
		return ""
	}
	if opensWith(text, "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<task-notification>",
		"<system-reminder>", "<user-prompt-submit-hook>", "<session-start-hook>", "[Request interrupted",
		"<teammate-message", "<agent-notification>", "<cross-session-message", "<agent-message",
		"Another Claude session sent a message:", "Caveat: The messages below", "This session is being continued", "Stop hook feedback:") {
		return ""
	}
	return text
}
