package formats

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/episode"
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
	s := clineSession{folder: chat.Folder, open: map[string]clineUse{}}
	s.work.give = func(turn memory.Turn, _ int) { f.Turn(chat, turn, 0) }
	for item := range items(r.get("messages")) {
		message.load(item)
		content := message.get("content")
		turn := memory.Turn{ID: message.str("id"), Role: roleOf(message.str("role")), Time: message.time("ts")}
		switch turn.Role {
		case memory.User:
			turn.Text = blockText(content, typedInCline)
		case memory.Assistant:
			turn.Text = blockText(content, nil)
		}
		chat.Key = cmp.Or(chat.Key, digest(turn.ID, turn.Text))
		turn.Key = keys.shared(chat.Key, turn)
		turn.Time = cmp.Or(turn.Time, started)
		started = turn.Time
		for block := range blocksOfType(content, "tool_result") {
			s.readResult(block, turn.Time)
		}
		s.work.say(turn, 0)
		for block := range blocksOfType(content, "tool_use") {
			s.open[block.str("id")] = clineUse{turn.Key, clineCalls(block.str("name"), block.get("input"))}
		}
	}
	s.work.flush()
}

type clineSession struct {
	folder string
	work   workLog
	open   map[string]clineUse
}

// A clineUse has the key of the message that made the calls. That of their result grows each time Cline saves it.
type clineUse struct {
	key   string
	calls []toolCall
}

func (s *clineSession) readResult(block object, now time.Time) {
	id := block.str("tool_use_id")
	use, reports := s.open[id], clineReports(block.get("content"))
	delete(s.open, id)
	for i := 0; i < len(use.calls) && len(reports) > 0; i++ {
		// A refusal is one report for all the calls.
		result := clineResult(use.calls[i], reports[min(i, len(reports)-1)], block.get("is_error").Bool())
		if i < len(use.calls)-1 {
			result.remarks = nil
		}
		s.work.add(memory.Turn{ID: id, Key: digest(use.key, id, strconv.Itoa(i)), Time: now}, s.folder, use.calls[i].end(result))
	}
}

func typedInCline(text string) string {
	if inside, found := insideElements(text, "user_input", "user_command"); found {
		text = inside
	}
	text = withoutElements(text, "mode_notice", "environment_details")
	if opensWith(text, "[TASK RESUMPTION]", "<hook_context", "The user approved switching to act mode", "[SYSTEM]", "System-delivered ") {
		return ""
	}
	return text
}

// clineCalls splits run_commands, which takes a list and gives a result for each entry.
func clineCalls(name string, input gjson.Result) (calls []toolCall) {
	if name != "run_commands" {
		return []toolCall{callOf(name, input)}
	}
	if list := memberOf(input, "commands"); list.Exists() {
		input = list
	}
	add := func(command gjson.Result) {
		if command.IsObject() {
			calls = append(calls, shellCall(objectOf(command)))
		} else {
			calls = append(calls, commandCall(command.Str))
		}
	}
	if !input.IsArray() {
		add(input)
		return calls
	}
	for command := range items(input) {
		add(command)
	}
	return calls
}

// clineReports returns the reports in a result, which is one or a list of them, perhaps as a string of JSON.
func clineReports(content gjson.Result) []gjson.Result {
	if text := blockText(content, nil); text != "" {
		if content = parseJSON(text); !content.IsObject() && !content.IsArray() {
			return []gjson.Result{{Type: gjson.String, Str: text}}
		}
	}
	return content.Array()
}

func clineResult(call toolCall, report gjson.Result, failed bool) toolResult {
	fault := memberOf(report, "error").Str
	if failed && !memberOf(report, "success").Exists() {
		fault = cmp.Or(fault, report.Str, "failed")
	}
	output := cmp.Or(report.Str, memberOf(report, "result").Str)
	switch first, _, _ := strings.Cut(fault, "\n"); {
	case opensWith(fault, "User denied", "The user denied", "Tool execution was cancelled because the user") ||
		opensWith(fault, `Tool "`) && (strings.Contains(first, "denied by user") || strings.Contains(first, "not approved")):
		said, _ := insideElements(fault, "feedback")
		return toolResult{outcome: episode.Declined, remarks: feedback(said)}
	case fault != "" || memberOf(report, "success").Type == gjson.False:
		return toolResult{outcome: episode.Failed, output: output + "\n" + strings.TrimPrefix(fault, "Command failed: ")}
	}
	return toolResult{
		outcome: episode.Ran, output: output, created: opensWith(output, "File created"),
		remarks: call.answered(func(question) []string { return []string{output} }),
	}
}
