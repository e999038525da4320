package formats

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/episode"
	"cairn/backend/memory"
)

// readCalls notes the tool calls of an assistant's record.
func (c *claudeCode) readCalls(r *record, content gjson.Result) {
	for block := range blocksOfType(content, "tool_use") {
		name, id, input := block.str("name"), block.str("id"), objectOf(block.get("input"))
		if name == "ExitPlanMode" {
			c.interject(r, memory.Assistant, "/"+id, input.str("plan"))
		} else if name == "AskUserQuestion" {
			c.work.begin(id, toolCall{asks: true})
		} else {
			c.work.begin(id, callOf(name, input))
		}
	}
}

// readResults completes the calls that a user's record answers.
func (c *claudeCode) readResults(r *record, content gjson.Result) {
	for block := range blocksOfType(content, "tool_result") {
		id, failed := block.str("tool_use_id"), block.get("is_error").Bool()
		call := c.work.end(id)
		if !failed && !call.matters() {
			continue
		}
		result := toolResult{outcome: episode.Ran, output: blockText(block.get("content"), nil)}
		details := r.get("toolUseResult")
		switch {
		case failed && opensWith(result.output, "The user doesn't want to"):
			result.outcome = episode.Declined
		case failed && opensWith(result.output, "<tool_use_error>", "[Request interrupted"):
			// It never ran.
			continue
		case failed:
			result.outcome = episode.Failed
		case call.asks:
			c.readAnswers(r, id, memberOf(details, "answers"))
		case opensWith(result.output, "Command running in background"):
			result.outcome = episode.Started
		default:
			result.created = len(call.files) > 0 && memberOf(details, "type").Str == "create"
		}
		c.addSteps(r, id, call.steps(result))
		if _, said, found := strings.Cut(result.output, "the user said:\n"); found && result.outcome == episode.Declined {
			said, _, _ = strings.Cut(said, "\n\nNote: The user's next message")
			c.interject(r, memory.User, "/"+id, strings.TrimSpace(TypedInClaudeCode(said)))
		}
	}
}

func (c *claudeCode) readAnswers(r *record, id string, answers gjson.Result) {
	n := 0
	answers.ForEach(func(question, answer gjson.Result) bool {
		n++
		part := "/" + id + "/" + strconv.Itoa(n)
		c.interject(r, memory.Assistant, part+"?", question.Str)
		c.interject(r, memory.User, part, blockText(answer, nil))
		return true
	})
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
		c.addSteps(r, "", episode.Command{Line: c.userCommand, Verb: episode.UserRan, Output: output}.Steps())
		c.userCommand = ""
	}
	return true
}

func (c *claudeCode) addSteps(r *record, id string, steps []episode.Step) {
	if len(steps) == 0 {
		return
	}
	at := c.turnOf(r, memory.Assistant, id)
	at.Key += "/" + id
	if full := c.work.add(at, c.kept.Folder, cmp.Or(r.str("cwd"), c.kept.Folder), steps); full {
		c.flush()
	}
}
