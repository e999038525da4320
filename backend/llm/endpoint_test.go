package llm_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/llm"
	"cairn/backend/memory"
)

const (
	endpointKey = "made-up-key"
	completion  = `{"choices": [{"message": {"content": "Yes"}}]}`
)

var private = llm.Request{System: "Be brief.", User: "quillwort", MaxTokens: 9}

func serveEndpoint(t *testing.T, handler http.HandlerFunc) *llm.Endpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must(llm.NewEndpoint(server.URL+"/v1/", "wren", endpointKey))
}

func TestEndpointAsksForNoThinking(t *testing.T) {
	e := serveEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		got := fmt.Sprintln(r.Method, r.URL, r.Header.Get("Authorization"), string(must(io.ReadAll(r.Body))))
		for _, want := range []string{
			"POST /v1/chat/completions Bearer " + endpointKey, `"model":"wren"`, `"temperature":0`, `"max_tokens":9`,
			`"reasoning_effort":"none"`, `"enable_thinking":false`,
			`[{"content":"Be brief.","role":"system"},{"content":"quillwort","role":"user"}]`,
		} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %s", got, want)
			}
		}
		_, _ = io.WriteString(w, completion)
	})
	if got, err := e.Complete(t.Context(), private); got != "Yes" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEndpointLearnsWhatAServerRefuses(t *testing.T) {
	for _, c := range []struct {
		refuses, complaint string
		status             int
		stillSends         string
		requests           int32
	}{
		{"chat_template_kwargs", "bad request", 400, "reasoning_effort", 3},
		{"reasoning_effort", "invalid think value", 400, "logprobs", 4},
		{"reasoning_effort", "unknown field reasoning_effort", 422, "enable_thinking", 3},
		{"logprobs", "You are not allowed to request logprobs", 403, "reasoning_effort", 3},
		{`"max_tokens"`, "use max_completion_tokens", 400, "logprobs", 3},
		{"temperature", "temperature must be 1", 400, "logprobs", 3},
	} {
		var requests atomic.Int32
		e := serveEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			if body := string(must(io.ReadAll(r.Body))); strings.Contains(body, c.refuses) || !strings.Contains(body, c.stillSends) {
				http.Error(w, c.complaint, c.status)
				return
			}
			_, _ = io.WriteString(w, completion)
		})
		for range 2 {
			must(e.Agrees(t.Context(), private))
		}
		if requests.Load() != c.requests {
			t.Errorf("refusing %s: two calls took %d requests, want %d", c.refuses, requests.Load(), c.requests)
		}
	}
}

func TestEndpointLeavesABusyServerAlone(t *testing.T) {
	var requests atomic.Int32
	script := []http.HandlerFunc{busy("Retry-After", "1"), send([]byte(completion)), busy("Retry-After", "600")}
	e := serveEndpoint(t, func(w http.ResponseWriter, r *http.Request) { script[requests.Add(1)-1](w, r) })
	start := time.Now()
	must(e.Complete(t.Context(), private))
	if took := time.Since(start); took < time.Second {
		t.Errorf("asked again after %s", took)
	}
	for range 2 {
		if _, err := e.Complete(t.Context(), private); memory.CodeOf(err) != memory.Unavailable || !strings.Contains(err.Error(), "busy") {
			t.Errorf("got %v, want Unavailable and busy", err)
		}
	}
	if requests.Load() != 3 {
		t.Errorf("sent %d requests, want 3", requests.Load())
	}
}

func TestEndpointFailuresHoldNoSecrets(t *testing.T) {
	const secrets = endpointKey + " quillwort"
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed a redirect") }))
	defer other.Close()
	echo := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, secrets, status) }
	}
	for want, handler := range map[string]http.HandlerFunc{
		"401":             echo(http.StatusUnauthorized),
		"400":             echo(http.StatusBadRequest),
		"500":             echo(http.StatusInternalServerError),
		"chat completion": echo(http.StatusOK),
		"too long":        send([]byte(strings.Repeat(" ", 8<<20) + completion)),
		"redirects":       http.RedirectHandler(other.URL+"/quillwort", http.StatusTemporaryRedirect).ServeHTTP,
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			connection, _, _ := http.NewResponseController(w).Hijack()
			defer connection.Close()
			_, _ = io.WriteString(connection, secrets+"\r\n\r\n")
		},
	} {
		_, err := serveEndpoint(t, handler).Complete(t.Context(), private)
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, endpointKey) || strings.Contains(text, "quillwort") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestEndpointGivesUpOnASilentServer(t *testing.T) {
	llm.SetEndpointTimeout(t, 20*time.Millisecond)
	e := serveEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		hang(w, r)
	})
	if _, err := e.Complete(t.Context(), private); !strings.Contains(fmt.Sprint(err), "in time") {
		t.Errorf("got %v, want a time-out", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Complete(ctx, private); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want Canceled", err)
	}
}

// NewEndpoint sends nothing, so none of these addresses is contacted.
func TestPlainHTTPIsOnlyForNearbyAddresses(t *testing.T) {
	for address, allowed := range map[string]bool{
		"https://models.example/v1": true, "http://localhost:11434/v1": true, "http://[::1]:1234": true, "http://192.168.1.20": true,
		"http://models.example": false, "http://localhost.example": false, "http://203.0.113.7": false,
		"ftp://localhost": false, "localhost:11434": false, "https://me:" + endpointKey + "@models.example": false, "": false,
	} {
		_, err := llm.NewEndpoint(address, "wren", "")
		if allowed && err != nil || !allowed && (memory.CodeOf(err) != memory.Invalid || strings.Contains(err.Error(), endpointKey)) {
			t.Errorf("%q: got %v", address, err)
		}
	}
}
