package server

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	get, post, remove = http.MethodGet, http.MethodPost, http.MethodDelete
	callerHeader      = "Cairn-Caller"
)

type door struct {
	*Server
	t       testing.TB
	stopped bool
}

func newDoor(t testing.TB) *door {
	manager, err := app.Open(t.Context(), core.Options{Home: home.Dir(t.TempDir()), Models: t.TempDir(), Offline: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = manager.Close() })
	d := &door{t: t}
	d.Server = NewServer(manager, slog.New(slog.DiscardHandler), func(api.StopRequest) { d.stopped = true })
	return d
}

// send takes the caller's header as it is on the wire.
func (d *door) send(caller, method, path, body string) (int, api.Failure, string) {
	request := httptest.NewRequestWithContext(d.t.Context(), method, path, strings.NewReader(body))
	request.Header.Set(callerHeader, caller)
	request.Header.Set("Content-Type", "application/json")
	recorded := httptest.NewRecorder()
	d.ServeHTTP(recorded, request)
	var failure api.Failure
	_ = json.Unmarshal(recorded.Body.Bytes(), &failure)
	return recorded.Code, failure, recorded.Body.String()
}

func (d *door) asOwner(method, path, body string) string {
	d.t.Helper()
	status, _, answer := d.send("owner=true", method, path, body)
	if status != http.StatusOK {
		d.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	return answer
}

type call struct{ method, path, body string }

func operations(item *huma.PathItem) []*huma.Operation {
	return slices.DeleteFunc([]*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete}, func(op *huma.Operation) bool { return op == nil })
}

// everyCall returns a well-formed request for each route, worked out from the OpenAPI document.
func everyCall(t testing.TB) []call {
	document := OpenAPI()
	calls := []call{{post, api.IngestPath, "{}\n"}, {post, api.StopPath, ""}}
	for path, item := range document.Paths {
		for _, op := range operations(item) {
			var body []byte
			if op.RequestBody != nil {
				body, _ = json.Marshal(example(document.Components.Schemas, op.RequestBody.Content["application/json"].Schema))
			}
			calls = append(calls, call{op.Method, strings.ReplaceAll(path, "{ref}", "personal"), string(body)})
		}
	}
	if len(calls) != len(api.RouteIDs)+2 {
		t.Fatalf("%d calls for %d routes", len(calls), len(api.RouteIDs))
	}
	return calls
}

func example(registry huma.Registry, schema *huma.Schema) any {
	if schema.Ref != "" {
		schema = registry.SchemaFromRef(schema.Ref)
	}
	if len(schema.Enum) > 0 {
		return schema.Enum[0]
	}
	switch schema.Type {
	case huma.TypeObject:
		object := map[string]any{}
		for _, name := range schema.Required {
			object[name] = example(registry, schema.Properties[name])
		}
		return object
	case huma.TypeArray:
		return []any{example(registry, schema.Items)}
	case huma.TypeBoolean:
		return true
	case huma.TypeInteger:
		return 1
	default:
		return "personal"
	}
}

func TestEveryRouteIsServed(t *testing.T) {
	s := NewServer(nil, nil, nil)
	var served []string
	for path, item := range s.huma.OpenAPI().Paths {
		for _, op := range operations(item) {
			if slices.Contains(s.Patterns(), op.Method+" "+path) {
				served = append(served, op.OperationID)
			}
		}
	}
	for _, id := range api.RouteIDs {
		if !slices.Contains(served, id) {
			t.Errorf("%s is not served", id)
		}
	}
	if len(served) != len(api.RouteIDs) {
		t.Errorf("%d routes are served, of %d", len(served), len(api.RouteIDs))
	}
}

func TestEveryRouteRefusesACallerWithNoGrant(t *testing.T) {
	d := newDoor(t)
	d.asOwner(post, "/v1/clients/revoked/grants", `{"block": "personal", "right": "write"}`)
	d.asOwner(remove, "/v1/clients/revoked/grants", "")
	for _, caller := range []string{"", "client=stranger", "client=revoked", "client=", "client=x&owner=true", "owner=yes", "%zz"} {
		for _, c := range everyCall(t) {
			if status, failure, _ := d.send(caller, c.method, c.path, c.body); status != http.StatusForbidden || failure.Code != memory.Denied || failure.Hint == "" {
				t.Errorf("%q, %v: %d %+v", caller, c, status, failure)
			}
		}
	}
	if d.stopped {
		t.Error("the service was stopped")
	}
}

func TestAGrantOpensOnlyTheRoutesForMemories(t *testing.T) {
	d := newDoor(t)
	d.asOwner(post, "/v1/clients/editor/grants", `{"block": "personal", "right": "write"}`)
	var open []string
	for _, c := range everyCall(t) {
		if status, _, _ := d.send("client=editor", c.method, c.path, c.body); status != http.StatusForbidden {
			open = append(open, c.method+" "+c.path)
		}
	}
	want := []string{
		"DELETE /v1/memories/personal", "GET /v1/blocks", "GET /v1/blocks/personal", "GET /v1/memories", "GET /v1/memories/personal",
		"GET /v1/messages", "PATCH /v1/memories/personal", "POST /v1/conversations", "POST /v1/memories", "POST /v1/recall",
		"DELETE /v1/links", "GET /v1/audit", "GET /v1/conflicts", "GET /v1/connection", "GET /v1/connection/block", "GET /v1/conversations", "GET /v1/entities", "GET /v1/graph",
		"GET /v1/memories/personal/why", "GET /v1/project", "GET /v1/projects", "GET /v1/recap", "POST /v1/conflicts/personal/settle",
		"POST /v1/connection/blocks", "POST /v1/curator/reread", "POST /v1/curator/upkeep", "POST /v1/links", "POST /v1/memories/personal/feedback",
		"GET /v1/memory-lines", "POST /v1/memory-lines", "GET /v1/handoff", "GET /v1/items/personal", "POST /v1/briefings",
	}
	slices.Sort(want)
	if slices.Sort(open); !slices.Equal(open, want) {
		t.Errorf("open to a client: %q", open)
	}
}

func TestABadRequestGetsItsCauseAndANextStep(t *testing.T) {
	d := newDoor(t)
	for c, want := range map[call]memory.Code{
		{post, "/v1/memories", `{"text": "quillwort`}:                                             memory.Invalid,
		{post, "/v1/memories", `{"text": ["quillwort"]}`}:                                         memory.Invalid,
		{post, "/v1/memories", `{"text": "quillwort", "blok": "work"}`}:                           memory.Invalid,
		{post, "/v1/memories", strings.Repeat("[", 100_000)}:                                      memory.Invalid,
		{post, "/v1/memories", ""}:                                                                memory.Invalid,
		{post, "/v1/memories", `{"text": "` + strings.Repeat("x", memory.MaxRequestBytes) + `"}`}: memory.TooLarge,
		{get, "/v1/memories?limit=many", ""}:                                                      memory.Invalid,
		{get, "/v1/nothing", ""}:                                                                  memory.NotFound,
		{post, api.IngestPath, "{}\nquillwort\n"}:                                                 memory.Invalid,
		{post, api.IngestPath, "{}\n" + strings.Repeat("x", memory.MaxRequestBytes+1)}:            memory.TooLarge,
		{post, api.IngestPath, `{"block": "nowhere"}`}:                                            memory.NotFound,
	} {
		status, failure, answer := d.send("owner=true", c.method, c.path, c.body)
		if failure.Code != want || status != (&api.Failure{Code: want}).GetStatus() || failure.Hint == "" || strings.Contains(answer, "quillwort") {
			t.Errorf("%s %s %.40s: %d %.300s", c.method, c.path, c.body, status, answer)
		}
	}
	if listed := d.asOwner(get, "/v1/memories", ""); !strings.Contains(listed, `"memories":[]`) {
		t.Errorf("got %s", listed)
	}
}

func TestTheCallerSurvivesTheHeader(t *testing.T) {
	sent := wire.Caller{Client: "Zoë&owner=true\r\n", Using: "a b", Folders: []string{"/Zoë Test #1 100%", `C:\x;y`}}
	header := http.Header{callerHeader: {"owner=true"}}
	api.SetCaller(header, sent)
	if got := api.CallerOf(header); got.IsOwner() || got.Client != sent.Client || got.Using != sent.Using || !slices.Equal(got.Folders, sent.Folders) {
		t.Errorf("got %+v", got)
	}
}
