package loopback_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/server"
	"cairn/backend/wire"
)

func TestOnlyTheListedRoutesAreOnThePort(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent := r.holder("agent", memory.Write).with("Cairn-Caller", "owner=true")
	for _, op := range server.Operations(server.OpenAPI()) {
		got := agent.send(op.Method, strings.ReplaceAll(op.Path, "{ref}", "personal"), "{}")
		listed := slices.ContainsFunc(api.OnPort, func(route api.PortRoute) bool { return route.ID == op.OperationID })
		if kept := strings.Contains(got.body, "A token does not open this route"); kept == listed ||
			listed && got.status == http.StatusForbidden {
			t.Errorf("%s %s: %d %s", op.Method, op.Path, got.status, got.body)
		}
	}
	for _, path := range []string{api.StopPath, api.IngestPath, api.HelloPath, "/v1/memories/..%2F..%2Fstop/"} {
		agent.expect(http.StatusNotFound, "no such route", "POST", path, "")
	}
}

func TestTheCallerHeaderIsNotBelieved(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	do(r, api.CreateBlock, wire.CreateBlockRequest{Name: "health"})
	do(r, api.Grant, wire.GrantRequest{Target: ref("doctor"), Block: "health", Right: memory.Write})
	do(r, api.Remember, wire.RememberRequest{Block: "health", Text: "Takes quillwort daily"})
	agent := r.holder("agent", memory.Write)
	for _, claim := range []string{"owner=true", "client=doctor"} {
		c := agent.with("Cairn-Caller", claim).with("Connection", "Cairn-Caller")
		c.expect(http.StatusOK, `"results":[]`, "POST", "/v1/recall", `{"query": "quillwort"}`)
		c.expect(http.StatusForbidden, "is open to this connection", "GET", "/v1/memories?block=health", "")
		c.expect(http.StatusForbidden, "owner", "POST", "/v1/recall", `{"query": "quillwort", "as_client": "doctor"}`)
		if heard := c.session().tool("/mcp", "list_blocks", "{}"); strings.Contains(heard, "health") {
			t.Errorf("MCP gave %s", heard)
		}
	}
	// As curl sends it with -d.
	agent.with("Content-Type", "application/x-www-form-urlencoded").expect(http.StatusOK,
		"added", "POST", "/v1/memories", `{"text": "Đà Nẵng → café ★"}`)
	agent.expect(http.StatusOK, `"actor":"client:agent"`, "GET", "/v1/memories", "")
}

func TestAFolderInTheAddressConfines(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent, folder := r.holder("agent", memory.Write), t.TempDir()
	do(r, api.CreateBlock, wire.CreateBlockRequest{Name: "work"})
	do(r, api.Grant, wire.GrantRequest{Target: ref("agent"), Block: "work", Right: memory.Write})
	do(r, api.SetRule, wire.RuleRequest{Folder: folder, Block: "work"})
	in := "?folder=" + url.QueryEscape(folder)
	agent.expect(http.StatusOK, `"block":"work"`, "POST", "/v1/memories"+in, `{"text": "The launch is in May"}`)
	agent.expect(http.StatusForbidden, "rule allows no other", "GET", "/v1/blocks/personal"+in, "")
	id := agent.expect(http.StatusOK, "", "POST", "/mcp"+in, initialize).header.Get("Mcp-Session-Id")
	if heard := agent.with("Mcp-Session-Id", id).tool("/mcp", "list_blocks", "{}"); strings.Contains(heard, "personal") ||
		!strings.Contains(heard, "work") {
		t.Errorf("got %s", heard)
	}
}

func TestAClientHearsOnlyOfWhatItMayRead(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	do(r, api.CreateBlock, wire.CreateBlockRequest{Name: "health"})
	agent := r.holder("agent", memory.Read)
	events := agent.stream("/v1/events")
	events.expect("ready", "")

	do(r, api.Remember, wire.RememberRequest{Block: "health", Text: "Takes quillwort daily"})
	do(r, api.Recall, wire.RecallRequest{Query: "the owner's question"})
	id := ref(string(do(r, api.Remember, wire.RememberRequest{Text: "Rent is 900\n\nevent: forged"}).ID))
	events.expect("add", `Rent is 900\n\nevent: forged`)
	do(r, api.Update, wire.UpdateRequest{Target: id, Text: new("Rent is 950")})
	events.expect("update", "Rent is 950")
	agent.send("POST", "/v1/recall", `{"query": "my own question"}`)
	events.expect("query", "my own question")
	do(r, api.Forget, id)
	events.expect("delete", id.Ref)

	do(r, api.Revoke, wire.RevokeRequest{Target: ref("agent")})
	do(r, api.Remember, wire.RememberRequest{Text: "Said after the revocation"})
	events.expect("error", "has not given")
	events.expect("", "")
	agent.expect(http.StatusForbidden, "has not given", "GET", "/v1/events", "")
}

func TestTheContextIsStreamedAndFollowed(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	agent := r.holder("agent", memory.Read)
	id := ref(string(do(r, api.Remember, wire.RememberRequest{Text: "Boiler code is amber"}).ID))
	once, followed := agent.stream("/v1/context?query=boiler"), agent.stream("/v1/context?query=boiler&follow=true")
	for _, s := range []*stream{once, followed} {
		s.expect("result", id.Ref)
		s.expect("context", "amber")
	}
	once.expect("", "")
	do(r, api.Remember, wire.RememberRequest{Text: "Lunch is at noon"})
	do(r, api.Update, wire.UpdateRequest{Target: id, Text: new("Boiler code is teal")})
	followed.expect("result", "teal")
	followed.expect("context", "teal")
	agent.expect(http.StatusBadRequest, "whole numbers", "GET", "/v1/context?budget=lots", "")
	agent.expect(http.StatusForbidden, "is open to this connection", "GET", "/v1/context?block=health", "")
}

func TestTheDocumentationIsWholeAndNeedsNoNetwork(t *testing.T) {
	r := newRig(t)
	reader := r.stranger(r.open(wire.HTTPPort))
	page := reader.with("Sec-Fetch-Site", "cross-site").expect(http.StatusOK, "</html>", "GET", "/docs", "").body
	document := reader.expect(http.StatusOK, `"servers":[{"url":"`+reader.url, "GET", "/openapi.json", "").body
	for _, route := range api.OnPort {
		if !strings.Contains(page, `id="`+route.ID+`"`) || !strings.Contains(document, `"operationId":"`+route.ID+`"`) {
			t.Errorf("%s is not documented", route.ID)
		}
	}
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if link[1] != "/openapi.json" && !strings.Contains(page, `id="`+strings.TrimPrefix(link[1], "#")+`"`) {
			t.Errorf("the page links to %s", link[1])
		}
	}
	for _, schema := range regexp.MustCompile(`#/components/schemas/(\w+)`).FindAllStringSubmatch(document, -1) {
		if !strings.Contains(document, `"`+schema[1]+`":{`) {
			t.Errorf("the document lacks the schema %s", schema[1])
		}
	}
	if strings.Contains(document, "NewToken") {
		t.Error("the document describes the owner's routes")
	}
}
