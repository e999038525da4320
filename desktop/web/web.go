// Package web serves the interface to a web view: its files, the service's API and the state of the service.
//
// The handler acts as the vault's owner and checks no credentials. Whoever puts it on a port must.
package web

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/desktop/host"
	"cairn/desktop/machine"
)

// contentPolicy lets the page load and call only its own origin, and turn no string into markup or script.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves files, /v1/ from the service, and /desktop/service: GET gives the state, and POST asks for a start.
func Handler(files fs.FS, service *host.Host) http.Handler {
	state := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(service.State()) // the page has gone
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(files))
	mux.Handle("/v1/", withWholeBody(client.Proxy(service)))
	mux.Handle(machine.Prefix, withWholeBody(service.Machine()))
	mux.HandleFunc("GET /desktop/service", state)
	mux.HandleFunc("POST /desktop/service", func(w http.ResponseWriter, r *http.Request) {
		service.Start()
		state(w, r)
	})
	return Confined(mux)
}

// Confined marks each answer with the content policy, and as not to be stored.
func Confined(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Without no-store, a web view would keep remembered text in its disk cache.
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

// withWholeBody reads the request first. Wails gives no length, and frees the body's native stream
// when the handler returns, while a transport may go on reading a body after that.
func withWholeBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, memory.MaxRequestBytes))
		if err != nil {
			api.WriteError(w, memory.Errorf(memory.Invalid, "The request cannot be read: %w.", err).WithHint("Send less at once."))
			return
		}
		whole := r.Clone(r.Context())
		whole.Body, whole.ContentLength, whole.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		next.ServeHTTP(w, whole)
	})
}
