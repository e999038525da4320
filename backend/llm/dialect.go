package llm

import (
	"net/http"
	"strings"
)

// thinkingTokens is added to a request's limit, since a server may count a model's thoughts against it.
const thinkingTokens = 1024

// The ways to ask a server for JSON, best first.
const (
	bySchema = iota
	byJSONMode
	byPrompt
)

// A dialect is the part of OpenAI's API that one server accepts. The zero value is tried first.
type dialect struct {
	format int
	// OpenAI's own reasoning models refuse max_tokens and temperature.
	newLimitName, noTemperature bool
}

func (d *dialect) body(model string, r Request) map[string]any {
	body := map[string]any{"model": model}
	system := r.System
	switch {
	case len(r.Schema) == 0:
	case d.format == bySchema:
		body["response_format"] = map[string]any{
			"type":        "json_schema",
			"json_schema": map[string]any{"name": "reply", "strict": true, "schema": r.Schema},
		}
	case d.format == byJSONMode:
		body["response_format"] = map[string]any{"type": "json_object"}
		fallthrough
	default:
		system += "\n\nReply with one JSON object that follows this schema:\n" + string(r.Schema)
	}
	body["messages"] = []map[string]string{{"role": "system", "content": system}, {"role": "user", "content": r.User}}
	limit := "max_tokens"
	if d.newLimitName {
		limit = "max_completion_tokens"
	}
	body[limit] = r.replyTokens() + thinkingTokens
	if !d.noTemperature {
		body["temperature"] = 0
	}
	return body
}

// adapt gives up what a server seems to have refused, and reports whether anything was left to give up.
func (d *dialect) adapt(r Request, status int, complaint string) bool {
	aboutFormat := strings.Contains(complaint, "response_format") || strings.Contains(complaint, "json_schema")
	switch {
	case status != http.StatusBadRequest && status != http.StatusUnprocessableEntity &&
		(status < http.StatusInternalServerError || !aboutFormat):
		return false
	case !d.newLimitName && strings.Contains(complaint, "max_completion_tokens"):
		d.newLimitName = true
	case !d.noTemperature && strings.Contains(complaint, "temperature"):
		d.noTemperature = true
	case len(r.Schema) > 0 && d.format < byPrompt:
		d.format++
	default:
		return false
	}
	return true
}
