package formats

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/episode"
)

// cursorTools reads the calls of one chat. It follows the list of things to do, since a call may give only what changed.
type cursorTools struct{ tasks taskList }

func (t *cursorTools) call(name string, input gjson.Result) toolCall {
	if name == "todo_write" || name == "TodoWrite" {
		return toolCall{plan: t.tasks.update(objectOf(input))}
	}
	return callOf(name, input)
}

// nested returns a member that may be JSON in a string.
func nested(value gjson.Result) gjson.Result {
	if parsed := parseJSON(value.Str); parsed.IsObject() {
		return parsed
	}
	return value
}

// read takes a bubble's toolFormerData. It has the input as the model wrote it, as Cursor understood it, or both.
func (t *cursorTools) read(data object) (done deed, unfinished bool) {
	name, input := data.str("name"), nested(data.get("rawArgs"))
	call := t.call(name, input)
	if !call.matters() {
		input = nested(data.get("params"))
		call = t.call(name, input)
	}
	if !call.matters() {
		return deed{}, false
	}
	report, status := objectOf(nested(data.get("result"))), data.str("status")
	result := toolResult{outcome: outcomeOf(report.str("exitCodeV2", "exitCode")), output: cmp.Or(report.str("output"), plainResult(data))}
	switch {
	// An edit is reviewed long after it is made, so its userDecision would change a step that is stored.
	case report.get("rejected").Bool() || call.command != "" && data.str("userDecision") == "rejected":
		result = toolResult{outcome: episode.Declined}
	case status == "cancelled":
		result = interrupted
	case status == "error":
		result.outcome = episode.Failed
		result.output = cmp.Or(result.output, nested(data.get("error")).Get("clientVisibleErrorMessage").Str)
	case status != "completed" && (status != "" || !data.has("result")):
		return deed{}, true
	case report.get("isRunningInBackground").Bool() || input.Get("is_background").Bool() || input.Get("isBackground").Bool():
		result.outcome = episode.Started
	}
	result.remarks = call.answered(func(q question) []string { return cursorAnswer(q, report.get("answers")) })
	return call.end(result), false
}

func plainResult(data object) string {
	if text := data.str("result"); !opensWith(text, "{") {
		return text
	}
	return ""
}

func cursorAnswer(q question, answers gjson.Result) (parts []string) {
	for item := range items(answers) {
		if answer := objectOf(item); answer.str("questionId") == q.id {
			for _, id := range stringsOf(answer.get("selectedOptionIds")) {
				parts = append(parts, q.options[id])
			}
			parts = append(parts, answer.str("freeformText"))
		}
	}
	return parts
}

// A cursorTextCall is a call in a plain-text transcript, which has a line "  name: value" for each argument.
type cursorTextCall struct {
	name      string
	arguments map[string]string
}

// take keeps the first line of each argument. A later line that looks like one is part of a file's content.
func (c *cursorTextCall) take(line string) {
	name, value, found := strings.Cut(strings.TrimSpace(line), ": ")
	if _, known := c.arguments[name]; found && !known && c.name != "" && len(c.arguments) < maxMembers {
		if c.arguments == nil {
			c.arguments = map[string]string{}
		}
		c.arguments[name] = value
	}
}

func (c *cursorTextCall) input() gjson.Result {
	encoded, _ := json.Marshal(c.arguments) // a map of strings always encodes
	return gjson.ParseBytes(encoded)
}
