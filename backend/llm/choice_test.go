package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"cairn/backend/llm"
)

// saying is a choice with this content, and any further fields.
func saying(content, finish, more string) string {
	return fmt.Sprintf(`{"message": {"content": %q}, "finish_reason": %q%s}`, content, finish, more)
}

func sendChoice(choice string) http.HandlerFunc { return send([]byte(`{"choices": [` + choice + `]}`)) }

const stillThinking = `{"message": {"content": "", "reasoning": "quillwort"}, "finish_reason": "length"}`

func TestEndpointKeepsWholeLinesAndNoThoughts(t *testing.T) {
	for choice, want := range map[string]string{
		saying("One.\nTwo.", "stop", ""):                     "One.\nTwo.",
		saying("One.\nTwo.\nI do n", "length", ""):           "One.\nTwo.",
		saying("One.\nTwo.\n", "length", ""):                 "One.\nTwo.",
		saying("<think>\nHm.\n</think>\n\nOne.", "stop", ""): "One.",
		saying("Hm.</think>One.\nTw", "length", ""):          "One.",
	} {
		if got, err := serveEndpoint(t, sendChoice(choice)).Complete(t.Context(), private); got != want {
			t.Errorf("%s: got %q, %v; want %q", choice, got, err, want)
		}
	}
}

func TestEndpointSaysWhyThereIsNoAnswer(t *testing.T) {
	for _, c := range []struct{ choice, want string }{
		{stillThinking, "thinking"},
		{saying("<think>\nquillwort\nand", "length", ""), "thinking"},
		{`{"message": {"content": null}, "finish_reason": "length", "logprobs": null}`, "thinking"},
		{saying(" \n", "stop", ""), "empty"},
		{saying("quillwort is", "length", ""), "ran out of tokens"},
	} {
		e := serveEndpoint(t, sendChoice(c.choice))
		_, err := e.Complete(t.Context(), private)
		if !errors.Is(err, llm.ErrNoAnswer) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "quillwort") {
			t.Errorf("%s: got %v, want %q", c.choice, err, c.want)
		}
		if _, err := e.Agrees(t.Context(), private); !errors.Is(err, llm.ErrNoAnswer) {
			t.Errorf("%s: Agrees gave %v", c.choice, err)
		}
	}
}

func TestEndpointMakesRoomForAModelThatMustThink(t *testing.T) {
	var requests atomic.Int32
	e := serveEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		var asked struct {
			Limit int `json:"max_tokens"`
		}
		choice := stillThinking
		if json.NewDecoder(r.Body).Decode(&asked) == nil && asked.Limit > 1000 {
			choice = `{"message": {"content": "Yes", "reasoning_content": "No?"}, "finish_reason": "stop"}`
		}
		sendChoice(choice)(w, r)
	})
	if p, reply := must(e.Agrees(t.Context(), private)), must(e.Complete(t.Context(), private)); p != 1 || reply != "Yes" {
		t.Errorf("got %v and %q", p, reply)
	}
	if requests.Load() != 3 {
		t.Errorf("two calls took %d requests, want 3", requests.Load())
	}
}

// scored gives the log-probabilities of a reply that begins with markup and then has one of these tokens.
func scored(likelihoods map[string]float64) string {
	var top []string
	for token, likelihood := range likelihoods {
		top = append(top, fmt.Sprintf(`{"token": %q, "logprob": %v}`, token, math.Log(likelihood)))
	}
	return `, "logprobs": {"content": [{"token": "**"}, {"token": "word", "top_logprobs": [` + strings.Join(top, ",") + `]}]}`
}

func TestEndpointWeighsYesAgainstNo(t *testing.T) {
	leaning := scored(map[string]float64{"Yes": 0.5, "yes": 0.1, "No": 0.2, "Not": 0.2})
	for choice, want := range map[string]float64{
		saying("**Yes**", "stop", leaning):                                  0.75,
		saying("**No**", "stop", scored(map[string]float64{"No": 0.99})):    0,
		saying("**No**", "stop", scored(map[string]float64{"Yes": 0.0001})): 0,
		saying("<think>Yes?</think>No", "stop", leaning):                    0,
		saying("**Yes**, because", "length", ""):                            1,
		saying(" no.", "stop", ""):                                          0,
	} {
		if got, err := serveEndpoint(t, sendChoice(choice)).Agrees(t.Context(), private); err != nil || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: got %v, %v; want %v", choice, got, err, want)
		}
	}
	for _, neither := range []string{"Yesterday", "Nobody knows", "Maybe yes"} {
		if _, err := serveEndpoint(t, sendChoice(saying(neither, "stop", ""))).Agrees(t.Context(), private); !errors.Is(err, llm.ErrNoAnswer) {
			t.Errorf("%q: got %v, want no answer", neither, err)
		}
	}
}
