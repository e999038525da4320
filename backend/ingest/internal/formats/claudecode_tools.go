package formats

import (
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/episode"
	"cairn/backend/memory"
)

// readCalls notes the tool calls of an assistant's record.
func (c *claudeCode) readCalls(r *record, content gjson.Result) {
	for block := range blocksOfType(content, "tool_use") {
		if name, id := block.str("name"), block.str("id"); name == "ExitPlanMode" {
			c.work.interject(c.partOf(r, id, memberOf(block.get("input"), "plan").Str))
		} else {
			c.work.begin(id, callOf(name, block.get("input")))
		}
	}
}

// partOf returns a turn for one call of a record, which may have several.
func (c *claudeCode) partOf(r *record, id, text string) memory.Turn {
	turn := c.turnOf(r, memory.Assistant, text)
	turn.Key += "/" + id
	return turn
}

// readResults completes the calls that a user's record answers, and reports whether there were any.
func (c *claudeCode) readResults(r *record, content gjson.Result) (found bool) {
	for block := range blocksOfType(content, "tool_result") {
		found = true
		id, failed := block.str("tool_use_id"), block.get("is_error").Bool()
		call := c.work.end(id)
		if !failed && !call.matters() {
			continue
		}
		output := blockText(block.get("content"), nil)
		if failed && opensWith(output, "<tool_use_error>", "[Request interrupted") {
			// It never ran.
			continue
		}
		result := claudeCodeFailure(output)
		if !failed {
			result = claudeCodeSuccess(call, output, r.get("toolUseResult"))
		}
		c.work.add(c.partOf(r, id, ""), c.kept.Folder, call.end(result))
	}
	return found
}

func claudeCodeFailure(output string) toolResult {
	if opensWith(output, "The user doesn't want to", "Permission for this tool use was denied") {
		_, said, _ := strings.Cut(output, "he user said:\n")
		said, _, _ = strings.Cut(said, "\n\nNote: The user's next message")
		if opensWith(said, "The user wants to clarify", "The user has indicated") {
			// A button under a question wrote this.
			said = ""
		}
		return toolResult{outcome: episode.Declined, remarks: feedback(TypedInClaudeCode(said))}
	}
	if _, rest, _ := strings.Cut(output, "\n"); opensWith(rest, "[Request interrupted") {
		return interrupted
	}
	return toolResult{outcome: episode.Failed, output: output}
}

func claudeCodeSuccess(call toolCall, output string, details gjson.Result) toolResult {
	if opensWith(output, "Command running in background", "Command was manually backgrounded") {
		return toolResult{outcome: episode.Started}
	}
	result := toolResult{outcome: episode.Ran, output: output}
	result.created = len(call.files) > 0 && memberOf(details, "type").Str == "create"
	result.remarks = call.answered(func(q question) []string {
		answer := blockText(memberOf(memberOf(details, "answers"), q.text), nil)
		if answer == "" {
			answer = quotedAnswer(output, q.text)
		}
		return []string{answer, memberOf(memberOf(details, "annotations"), q.text).Get("notes").Str}
	})
	return result
}

// quotedAnswer finds an answer in what the model was told: "question"="answer", "question"="answer". You can now…
func quotedAnswer(output, question string) string {
	_, answer, _ := strings.Cut(output, `"`+question+`"="`)
	for _, end := range []string{`", "`, `". You can now`, `" user notes:`, `" selected `} {
		answer, _, _ = strings.Cut(answer, end)
	}
	return answer
}

// readShellMode reads a command that the user ran with "!", and reports whether the record was part of one.
func (c *claudeCode) readShellMode(r *record, content gjson.Result) bool {
	text := blockText(content, nil)
	if !opensWith(text, "<bash-") {
		return false
	}
	if line, found := insideElements(text, "bash-input"); found {
		c.userCommand = strings.Clone(line)
	}
	if output, found := insideElements(text, "bash-stdout", "bash-stderr"); found {
		c.work.add(c.partOf(r, "", ""), c.kept.Folder, ranByUser(c.userCommand, "", output))
		c.userCommand = ""
	}
	return true
}
