package llm

import (
	"net/http"
	"slices"
	"strings"
)

const (
	// thinkingTokens is added for a model that thinks regardless. With a question it still fits a context of 4,096.
	thinkingTokens = 1536
	// scoredTokens is the most candidates for a token that OpenAI and Ollama list.
	scoredTokens = 20
)

// extras are the fields that Cairn can do without, in the order in which it gives them up.
var extras = []string{"chat_template_kwargs", "reasoning_effort", "logprobs", "temperature"}

// A dialect is the part of OpenAI's API that one server accepts. The zero value is tried first.
type dialect struct {
	// refused lists extras. Copies of a dialect share it, so it is never changed in place.
	refused []string
	// OpenAI's own reasoning models refuse max_tokens.
	newLimitName bool
	// thinks marks a model that did so although it was asked not to.
	thinks bool
}

func (d *dialect) body(model string, r Request, scored bool) map[string]any {
	body := map[string]any{
		"model":       model,
		"messages":    []map[string]string{{"role": "system", "content": r.System}, {"role": "user", "content": r.User}},
		"temperature": 0,
		// Ollama turns thinking off by the first of these, and llama-server and vLLM by the second.
		"reasoning_effort":     "none",
		"chat_template_kwargs": map[string]bool{"enable_thinking": false},
	}
	name, limit := "max_tokens", r.replyTokens()
	if d.newLimitName {
		name = "max_completion_tokens"
	}
	if d.thinks {
		limit += thinkingTokens
	}
	body[name] = limit
	if scored && !slices.Contains(d.refused, "logprobs") {
		body["logprobs"], body["top_logprobs"] = true, scoredTokens
	}
	for _, field := range d.refused {
		delete(body, field)
	}
	return body
}

// adapt gives up what a server seems to have refused, and reports whether anything was left to give up.
func (d *dialect) adapt(sent map[string]any, status int, complaint string) bool {
	malformed := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	// Other statuses count only if they name a field, as OpenAI's 403 for logprobs does.
	if !malformed && status != http.StatusForbidden && status < http.StatusInternalServerError {
		return false
	}
	left := slices.DeleteFunc(slices.Clone(extras), func(field string) bool { return sent[field] == nil })
	named := slices.IndexFunc(left, func(field string) bool { return strings.Contains(complaint, field) })
	switch {
	case !d.newLimitName && strings.Contains(complaint, "max_completion_tokens"):
		d.newLimitName = true
	case named >= 0:
		d.giveUp(left[named])
	case malformed && len(left) > 0:
		d.giveUp(left[0])
	default:
		return false
	}
	return true
}

func (d *dialect) giveUp(field string) { d.refused = append(slices.Clip(d.refused), field) }
