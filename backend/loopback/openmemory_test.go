package loopback_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const ada, bob = "/mcp/Cursor/http/ada", "/mcp/cursor/http/bob"

var everyOpenMemoryCall = map[string]string{
	"add_memories": `{"text": "x"}`, "search_memory": `{"query": "rent"}`, "list_memories": "{}",
	"delete_memories": `{"memory_ids": ["0123abcd"]}`, "delete_all_memories": "{}",
}

func approved(r *rig, right memory.Right) *caller {
	do(r, api.Grant, wire.GrantRequest{Target: ref("openmemory:cursor"), Block: "personal", Right: right})
	return r.stranger(r.open(wire.OpenMemoryPort))
}

// items reads a result of OpenMemory's, and checks that each item has just these fields.
func items(t *testing.T, result, fields string) (list []map[string]any) {
	t.Helper()
	if strings.HasPrefix(result, `{"results":`) {
		result = strings.TrimSuffix(strings.TrimPrefix(result, `{"results":`), "}")
	}
	if err := json.Unmarshal([]byte(result), &list); err != nil || list == nil {
		t.Fatalf("%v: %s", err, result)
	}
	for _, item := range list {
		if got := strings.Join(slices.Sorted(maps.Keys(item)), " "); got != fields {
			t.Errorf("got the fields %s, want %s", got, fields)
		}
	}
	return list
}

func (c *caller) add(path, text string) map[string]any {
	return items(c.T, c.tool(path, "add_memories", `{"text": "`+text+`", "infer": false}`), "event id memory")[0]
}

func (c *caller) list(path string) []map[string]any {
	return items(c.T, c.tool(path, "list_memories", "{}"), "created_at hash id memory metadata updated_at user_id")
}

func (c *caller) search(path, query string) []map[string]any {
	return items(c.T, c.tool(path, "search_memory", `{"query": "`+query+`"}`), "created_at hash id memory score updated_at")
}

func TestANameInTheAddressBorrowsNoGrants(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	r.holder("cursor", memory.Write)
	do(r, api.Remember, wire.RememberRequest{Text: "Rent is 900"})
	c := r.stranger(r.open(wire.OpenMemoryPort)).with("Cairn-Caller", "owner=true")
	for tool, arguments := range everyOpenMemoryCall {
		if got := c.tool(ada, tool, arguments); !strings.HasPrefix(got, "Error") ||
			!strings.Contains(got, "cairn grant openmemory:cursor BLOCK write") {
			t.Errorf("%s: %s", tool, got)
		}
	}
	if waiting := do(r, api.Status, wire.Nothing{}).WaitingClients; !slices.Equal(waiting, []string{"openmemory:cursor"}) {
		t.Errorf("waiting: %v", waiting)
	}
	c.expect(http.StatusNotFound, "only OpenMemory's MCP routes", "GET", "/v1/memories", "")
	c.expect(http.StatusBadRequest, "name of a client", "POST", "/mcp/%20/http/ada", initialize)

	c = approved(r, memory.Read)
	if len(c.search(ada, "rent")) != 1 {
		t.Error("an approved client finds nothing")
	}
	for _, tool := range []string{"add_memories", "delete_all_memories"} {
		if got := c.tool(ada, tool, everyOpenMemoryCall[tool]); !strings.HasPrefix(got, "Error") || !strings.Contains(got, "but not change it") {
			t.Errorf("%s: %s", tool, got)
		}
	}
}

func TestOpenMemorysToolsAnswerInItsShapes(t *testing.T) {
	r := newRig(t)
	c := approved(r, memory.Write)
	if len(c.list(ada))+len(c.search(ada, "tea")) != 0 {
		t.Error("a new vault is not empty")
	}
	first, again := c.add(ada, "Likes <b>tea</b>"), c.add(ada, "Likes <b>tea</b>")
	if first["event"] != "ADD" || first["memory"] != "Likes <b>tea</b>" || again["event"] != "NONE" || again["id"] != first["id"] {
		t.Errorf("got %v, then %v", first, again)
	}
	if listed := c.list(ada)[0]; listed["user_id"] != "ada" || listed["hash"] != "7a91f5685a11dd06fc281e7a7bca3dcd" {
		t.Errorf("got %v", listed)
	}
	if secret := memory.NewTokenSecret(); strings.Contains(c.add(ada, "Pasted "+secret)["memory"].(string), secret) {
		t.Error("the reply does not show what was stored")
	}
	for _, kind := range strings.Fields("green black white mint lemon jasmine oolong ginger chai rooibos barley") {
		c.add(bob, "Likes "+kind+" tea")
	}
	if mine, theirs := c.search(ada, "tea"), c.search(bob, "tea"); len(mine) != 1 || mine[0]["id"] != first["id"] || len(theirs) != 10 {
		t.Errorf("got %v and %v", mine, theirs)
	}
	for _, bad := range [][2]string{
		{"add_memories", "{}"},
		{"add_memories", `{"text": 5}`},
		{"search_memory", "{}"},
		{"delete_memories", `{"memory_ids": []}`},
		{"delete_memories", `{"memory_ids": ["", "nonsense", "` + c.list(bob)[0]["id"].(string) + `"]}`},
	} {
		if got := c.tool(ada, bad[0], bad[1]); !strings.HasPrefix(got, "Error: ") {
			t.Errorf("%v: %s", bad, got)
		}
	}
}

func TestOpenMemorysDeletesAreReversible(t *testing.T) {
	r := newRig(t)
	c := approved(r, memory.Write)
	do(r, api.CreateBlock, wire.CreateBlockRequest{Name: "health"})
	do(r, api.Remember, wire.RememberRequest{Block: "health", Text: "Takes quillwort daily"})
	do(r, api.Forget, ref(string(do(r, api.Remember, wire.RememberRequest{Text: "The owner forgot this"}).ID)))
	id := c.add(ada, "Likes tea")["id"].(string)
	c.add(ada, "Lives in Ghent")
	c.add(bob, "Plays chess")

	if got := c.tool(ada, "delete_memories", `{"memory_ids": ["`+id+`", "`+id+`", "0123abcd"]}`); got != "Successfully deleted 1 memories" {
		t.Error(got)
	}
	if got := c.tool(ada, "delete_all_memories", "{}"); got != "Successfully deleted all memories" {
		t.Error(got)
	}
	if len(c.list(ada)) != 0 || len(c.list(bob)) != 1 || len(do(r, api.List, wire.ListRequest{Block: "health"}).Memories) != 1 {
		t.Error("it deleted more or less than its own list")
	}
	if done := do(r, api.Undelete, ref("openmemory:cursor")); done.Restored != 2 || len(c.list(ada)) != 2 {
		t.Errorf("got %+v and %v", done, c.list(ada))
	}
}

func TestOpenMemorysStreamTakesMessagesAtEitherAddress(t *testing.T) {
	c := approved(newRig(t), memory.Write)
	stream := c.stream("/mcp/cursor/sse/ada")
	endpoint := stream.expect("endpoint", "/mcp/messages/?session_id=")
	c.expect(http.StatusAccepted, "", "POST", endpoint, initialize)
	stream.expect("message", "serverInfo")
	c.expect(http.StatusAccepted, "", "POST", strings.Replace(endpoint, "/mcp", "/mcp/cursor/sse/ada", 1),
		toolCall("add_memories", `{"text": "Likes tea"}`))
	stream.expect("message", "ADD")
}
