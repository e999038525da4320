package loopback

import (
	"net/http"
	"sync"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/backend/server"
	"cairn/backend/wire"
)

var portDocument = sync.OnceValue(server.PortOpenAPI)

// rest passes the routes of api.OnPort to the service, as the client whose token a request carries.
func rest(as *client.Client) http.Handler {
	pass := func(w http.ResponseWriter, r *http.Request) {
		folders, err := api.FoldersIn(r.URL.Query())
		if err != nil {
			refuse(w, r, err)
			return
		}
		// None of the sender's headers goes on: the socket would believe what they say.
		r.Header = http.Header{"Content-Type": {"application/json"}}
		client.Proxy(as.As(wire.Caller{Client: bearerOf(r).client, Folders: folders})).ServeHTTP(w, r)
	}
	ownersOnly := func(w http.ResponseWriter, r *http.Request) {
		refuse(w, r, memory.Errorf(memory.Denied, "A token does not open this route.").
			WithHint("Ask the user to do it in Cairn's window or with the cairn command."))
	}
	routes := sync.OnceValue(func() *http.ServeMux {
		handlers := map[string]http.HandlerFunc{"/": noSuchRoute}
		// All are listed, so that a route on the port cannot stand for a narrower one that is not.
		for _, op := range server.Operations(server.OpenAPI()) {
			handlers[op.Method+" "+op.Path] = ownersOnly
		}
		for _, op := range server.Operations(portDocument()) {
			handlers[op.Method+" "+op.Path] = pass
		}
		mux := http.NewServeMux()
		for pattern, handler := range handlers {
			mux.Handle(pattern, handler)
		}
		return mux
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { routes().ServeHTTP(w, r) })
}
