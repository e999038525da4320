package formats

import (
	"cmp"
	"slices"
	"strings"

	"cairn/backend/ingest/internal/loose"
	"cairn/backend/memory"
)

// readClineSession reads <id>.messages.json, the format of Cline's CLI and current extension.
func readClineSession(f *File, r *record) {
	if r.str("agent") != "lead" {
		f.LeftOut(0, subagentReason)
		return
	}
	manifest := objectOf(f.besideJSON(strings.TrimSuffix(f.base(0), ".messages.json") + ".json"))
	chat := Chat{Cline, r.str("sessionId"), manifest.get("metadata").Get("title").Str, manifest.str("workspace_root", "cwd")}
	started := cmp.Or(manifest.time("started_at"), r.time("updated_at"))
	var keys keyer
	var message object
	for item := range items(r.get("messages")) {
		message.load(item)
		turn := memory.Turn{ID: message.str("id"), Role: roleOf(message.str("role")), Time: message.time("ts")}
		switch turn.Role {
		case memory.User:
			turn.Text = blockText(message.get("content"), typedInCline)
		case memory.Assistant:
			turn.Text = blockText(message.get("content"), nil)
		}
		chat.Key = cmp.Or(chat.Key, digest(turn.ID, turn.Text))
		turn.Key = keys.shared(chat.Key, turn)
		turn.Time = cmp.Or(turn.Time, started)
		started = turn.Time
		f.Turn(chat, turn, 0)
	}
}

func typedInCline(text string) string {
	if inside, found := insideElements(text, "user_input", "user_command"); found {
		text = inside
	}
	text = withoutElements(text, "mode_notice", "environment_details")
	if opensWith(text, "[TASK RESUMPTION]", "<hook_context", "The user approved switching to act mode") {
		return ""
	}
	return text
}

// A clineTask gathers the turns of an older Cline task, whose folder shows only after its first prompt.
type clineTask struct {
	*File
	folder string
	turns  []memory.Turn
	begun  bool
}

func newClineTask(f *File) recordReader { return &clineTask{File: f} }

// read takes an element of ui_messages.json.
func (c *clineTask) read(r *record) bool {
	turn := memory.Turn{ID: r.str("ts"), Role: memory.Assistant, Time: r.time("ts"), Text: r.str("text")}
	first := !c.begun
	c.begun = true
	switch say, ask := r.str("say"), r.str("ask"); {
	case r.get("partial").Bool():
		return true
	case say == "task" || say == "user_feedback" || say == "text" && first:
		turn.Role = memory.User
	case say == "text" || say == "completion_result":
	case ask == "followup" || ask == "plan_mode_respond":
		if asked := parseJSON(turn.Text); asked.IsObject() {
			turn.Text = objectOf(asked).str("question", "response")
		}
	case say == "api_req_started" && c.folder == "":
		c.findFolder(parseJSON(turn.Text).Get("request").Str)
		return true
	default:
		return true
	}
	c.turns = append(c.turns, turn)
	return true
}

func (c *clineTask) findFolder(request string) {
	if _, rest, found := strings.Cut(request, "# Current Working Directory ("); found && c.folder == "" {
		line, _, _ := strings.Cut(rest, "\n")
		c.folder = strings.Clone(line[:max(0, strings.LastIndexByte(line, ')'))])
	}
}

func (c *clineTask) finish() {
	// The task's folder is named after the time it began.
	chat, started := Chat{Format: Cline, Folder: c.folder}, loose.Time(c.base(1))
	if !started.IsZero() && len(c.base(1)) == len("1700000000000") {
		chat.Key = c.base(1)
		for task := range items(c.besideJSON("../../state/taskHistory.json")) {
			if scalar(task.Get("id")) == chat.Key {
				chat.Folder = cmp.Or(task.Get("cwdOnTaskInitialization").Str, chat.Folder)
			}
		}
	}
	var keys keyer
	unnamed := c.opening()
	for _, turn := range c.turns {
		unnamed.add(turn, func(opening string) {
			turn.Key = keys.within(opening, turn)
			if turn.Time.IsZero() && chat.Key == c.base(1) {
				turn.Time = started
			}
			chat.Key = cmp.Or(chat.Key, opening)
			c.Turn(chat, turn, 0)
		})
	}
	unnamed.settle()
}

// clineRequests reads api_conversation_history.json, what the model saw. It is the fallback for a task.
type clineRequests struct{ clineTask }

func newClineRequests(f *File) recordReader {
	if f.base(0) == "api_conversation_history.json" && strings.Contains(f.Beside("ui_messages.json"), `"say"`) {
		return unused{File: f}
	}
	return &clineRequests{clineTask{File: f}}
}

func isClineRequest(o object) bool {
	text := blockText(o.get("content"), nil)
	return o.str("role") == "user" && o.get("content").IsArray() && (opensWith(text, "<task>") || strings.Contains(text, "<environment_details>"))
}

func (c *clineRequests) read(r *record) bool {
	turn := memory.Turn{Role: roleOf(r.str("role")), Time: r.time("ts")}
	switch turn.Role {
	case memory.Assistant:
		turn.Text = blockText(r.get("content"), saidByCline)
	case memory.User:
		turn.Text = c.typed(r)
	}
	if turn.Text != "" {
		turn.Text = strings.Clone(turn.Text)
		c.turns = append(c.turns, turn)
	}
	return true
}

// typed finds a person's words among tool output. A file that a tool read may have the same elements.
func (c *clineRequests) typed(r *record) string {
	var said []string
	inOutput := false
	take := func(text string) string {
		c.findFolder(text)
		if opensWith(text, "[") {
			inOutput = opensWith(text, "[read_file", "[search_files", "[list_", "[web_", "[use_mcp", "[access_mcp")
		}
		if inOutput && !strings.Contains(text, "the following feedback") {
			return ""
		}
		text = withoutElements(text, "environment_details", "file_content", "final_file_content", "url_content")
		inside, _ := insideElements(text, "task", "feedback", "user_message", "answer")
		return inside
	}
	for block := range items(r.get("content")) {
		if block.Get("type").Str == "tool_result" {
			block = block.Get("content")
		}
		said = append(said, blockText(block, take))
	}
	said = append(said, take(r.get("content").Str))
	return strings.Join(slices.DeleteFunc(said, blank), paragraphBreak)
}

// saidByCline removes the tool calls that older models wrote as XML, but for what they say to the user.
func saidByCline(text string) string {
	said, _ := insideElements(text, "result", "question", "response")
	text = withoutElements(text, "thinking", "write_to_file", "replace_in_file", "execute_command", "read_file", "search_files",
		"list_files", "list_code_definition_names", "browser_action", "use_mcp_tool", "access_mcp_resource", "web_fetch", "new_task",
		"task_progress", "attempt_completion", "ask_followup_question", "plan_mode_respond")
	if said == "" || strings.Contains(text, said) {
		return text
	}
	return strings.TrimSpace(text + paragraphBreak + said)
}
