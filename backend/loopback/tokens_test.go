package loopback_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/mcp"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestNothingButTheDocumentationAnswersWithoutAToken(t *testing.T) {
	r := newRig(t)
	stranger := r.stranger(r.open(wire.HTTPPort))
	secret := strings.TrimPrefix(r.holder("agent", memory.Write).header.Get("Authorization"), "Bearer ")
	for _, credentials := range []string{
		"", "Bearer", "Bearer " + secret + "A",
		"Bearer " + memory.TokenDigest(secret), "Basic " + secret, secret,
	} {
		c := stranger.with("Authorization", credentials).with("Cairn-Caller", "owner=true")
		for _, route := range []string{
			"POST /mcp", "GET /sse", "POST /sse/messages",
			"GET /v1/blocks?token=" + secret, "GET /v1/events", "GET /v1/status",
		} {
			method, path, _ := strings.Cut(route, " ")
			if got := c.expect(http.StatusUnauthorized, "cairn token create", method, path, initialize); got.header.Get("WWW-Authenticate") == "" {
				t.Errorf("%s names no scheme", route)
			}
		}
	}
	stranger.expect(http.StatusOK, `"scheme":"bearer"`, "GET", "/openapi.json", "")
	if clients := do(r, api.Clients, wire.Nothing{}).Clients; len(clients) != 1 {
		t.Errorf("strangers became clients: %+v", clients)
	}
}

func TestASessionAnswersOnlyItsOwnToken(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent, other := r.holder("agent", memory.Write), r.holder("other", memory.Write)
	session := agent.session()
	borrowed := other.with("Mcp-Session-Id", session.header.Get("Mcp-Session-Id"))
	for _, method := range []string{"POST", "GET", "DELETE"} {
		borrowed.expect(http.StatusNotFound, "session has ended", method, "/mcp", toolCall("list_blocks", "{}"))
	}
	session.expect(http.StatusOK, "personal", "POST", "/mcp", toolCall("list_blocks", "{}"))
	session.expect(http.StatusOK, "", "DELETE", "/mcp", "")
	session.expect(http.StatusNotFound, "session has ended", "POST", "/mcp", toolCall("list_blocks", "{}"))

	stream := agent.stream("/sse")
	endpoint := stream.expect("endpoint", "/sse/messages?session_id=")
	other.expect(http.StatusNotFound, "session has ended", "POST", endpoint, initialize)
	agent.expect(http.StatusBadRequest, "not JSON", "POST", endpoint, "{")
	agent.expect(http.StatusAccepted, "", "POST", endpoint, initialize)
	stream.expect("message", "serverInfo")
}

func TestEndingATokenEndsAllThatItHasOpen(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	bystander := r.holder("bystander", memory.Read).session()
	for name, end := range map[string]func(string){
		"revoked":  func(name string) { do(r, api.RevokeToken, ref(name)) },
		"removed":  func(name string) { do(r, api.RemoveClient, ref(name)) },
		"replaced": func(name string) { do(r, api.CreateToken, wire.CreateTokenRequest{Client: name, Replace: true}) },
	} {
		c := r.holder(name, memory.Write)
		session := c.session()
		sse, events, context, listening := c.stream("/sse"), c.stream("/v1/events"), c.stream("/v1/context?follow=true"), session.stream("/mcp")
		sse.expect("endpoint", "")
		events.expect("ready", "")
		context.expect("context", "")
		end(name)
		for _, s := range []*stream{sse, context, listening} {
			s.expect("", "")
		}
		for kind, data := events.next(); kind != ""; kind, data = events.next() {
			if kind != "query" {
				t.Errorf("%s heard %s", name, data)
			}
		}
		session.expect(http.StatusUnauthorized, "revoked", "POST", "/mcp", toolCall("list_blocks", "{}"))
		c.expect(http.StatusUnauthorized, "revoked", "GET", "/v1/blocks", "")
	}
	bystander.expect(http.StatusOK, "personal", "POST", "/mcp", toolCall("list_blocks", "{}"))
	if verdict := do(r, api.Verify, wire.VerifyRequest{}); !verdict.OK {
		t.Error(verdict.Problems)
	}
}

func TestARefusedRequestForATokenChangesNothing(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent := r.holder("agent", memory.Read)
	write := []wire.GrantInfo{{Block: "personal", Right: memory.Write}}
	for want, req := range map[string]wire.CreateTokenRequest{
		"--replace":       {Client: " Agent", Grants: write},
		"no Block named":  {Client: "agent", Replace: true, Grants: append(write, wire.GrantInfo{Block: "nowhere", Right: memory.Read})},
		"no Block to use": {Client: "new"},
		"OpenMemory port": {Client: "OpenMemory:ide", Grants: write},
	} {
		if _, err := client.Call(t.Context(), r.owner, api.CreateToken, req); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", req, err, want)
		}
	}
	agent.expect(http.StatusForbidden, "but not change it", "POST", "/v1/memories", `{"text": "x"}`)
}

func TestAPastedTokenIsRedacted(t *testing.T) {
	r := newRig(t)
	if done := do(r, api.Remember, wire.RememberRequest{Text: "It printed " +
		memory.NewTokenSecret() + " at me"}); len(done.Redacted) != 1 {
		t.Errorf("got %+v", done)
	}
}

func TestEachLimitRefusesAndThenLetsGo(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent, other := r.holder("agent", memory.Write), r.holder("other", memory.Write)
	huge := strings.Repeat(" ", mcp.MaxMessageBytes+1)
	for _, path := range []string{"/mcp", "/v1/memories"} {
		agent.expect(http.StatusRequestEntityTooLarge, "16 MiB", "POST", path, huge)
	}
	// Of no stated length, and more in all than the port holds at once.
	for range 5 {
		response := agent.begin("POST", "/v1/recall", io.MultiReader(strings.NewReader("\uFEFF"), strings.NewReader(`{"query": "x"}`)))
		if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Error(response.Status)
		}
	}
	agent.expect(http.StatusBadRequest, "tools=full", "POST", "/mcp?tools=all", initialize)
	agent.expect(http.StatusBadRequest, "full paths", "POST", "/mcp?folder=src", initialize)

	first := agent.session()
	for range 128 {
		agent.stream("/sse").expect("endpoint", "")
	}
	first.expect(http.StatusNotFound, "session has ended", "POST", "/mcp", toolCall("list_blocks", "{}"))
	agent.expect(http.StatusTooManyRequests, "128 sessions", "POST", "/mcp", initialize)
	for refused := false; !refused; {
		response := agent.begin("GET", "/v1/events", nil) //nolint:bodyclose // when the test ends
		refused = response.StatusCode != http.StatusOK
	}
	agent.expect(http.StatusTooManyRequests, "256 calls", "GET", "/v1/events", "")
	other.session().expect(http.StatusOK, "personal", "POST", "/mcp", toolCall("list_blocks", "{}"))
}
