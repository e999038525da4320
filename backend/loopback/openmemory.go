package loopback

import (
	"net/http"

	"cairn/backend/client"
	"cairn/backend/loopback/peer"
	"cairn/backend/mcp"
	"cairn/backend/memory"
)

const openMemoryPostPath = "/mcp/messages/"

// An openMemoryDoor has OpenMemory's routes. Its clients carry no token, so only the owner's account may connect.
type openMemoryDoor struct {
	routes   http.Handler
	sessions *mcp.Sessions
}

func newOpenMemoryDoor(as *client.Client) *openMemoryDoor {
	sessions, mux := mcp.NewSessions(as), http.NewServeMux()
	// OpenMemory takes each with a closing slash or without.
	handle := func(pattern string, handler http.HandlerFunc) {
		mux.Handle(pattern, handler)
		mux.Handle(pattern+"/{$}", handler)
	}
	post := func(w http.ResponseWriter, r *http.Request) { sessions.ServeSSEPost(w, r, "") }
	handle("POST /mcp/messages", post)
	handle("POST /mcp/{client}/sse/{user}/messages", post)
	handle("GET /mcp/{client}/sse/{user}", func(w http.ResponseWriter, r *http.Request) {
		sessions.ServeOpenMemorySSE(w, r, r.PathValue("client"), r.PathValue("user"), openMemoryPostPath)
	})
	handle("/mcp/{client}/http/{user}", func(w http.ResponseWriter, r *http.Request) {
		sessions.ServeOpenMemory(w, r, r.PathValue("client"), r.PathValue("user"))
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, r, memory.Errorf(memory.NotFound, "Cairn has only OpenMemory's MCP routes here.").
			WithHint("Use /mcp/CLIENT/sse/USER or /mcp/CLIENT/http/USER."))
	})
	return &openMemoryDoor{withWholeBody(mux), sessions}
}

func (d *openMemoryDoor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := r.Context().Value(connKey{}).(*conn)
	c.identify.Do(func() {
		if err := peer.CheckOwn(c); err != nil {
			c.refusal = memory.Errorf(memory.Denied, "Only the account that runs Cairn may use this port, and %w.", err).
				WithHint("From another account or a container, use a token: `cairn token create CLIENT`.")
		}
	})
	if c.refusal != nil {
		w.Header().Set("Connection", "close")
		refuse(w, r, c.refusal)
		return
	}
	d.routes.ServeHTTP(w, r)
}

func (d *openMemoryDoor) endSessions() { d.sessions.Close() }
