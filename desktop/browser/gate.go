// Package browser puts the window's handler on a loopback port, behind credentials.
//
// A link holds a token that works once, and buys a session. The page sends that in a header and never in a
// cookie: a browser gives its cookies for 127.0.0.1 to every port there, another account's too.
package browser

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/desktop/host"
)

const (
	sessionPath   = "/session"
	sessionHeader = "Cairn-Session"
	maxTokenBytes = 256
)

// Secrets are compared by digest, so that the time taken says nothing of them.
type digest = [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

// A gate lets through only its own page's requests, and to anything but the interface's files only those with a session.
type gate struct {
	address     string
	files, next http.Handler
	isFile      func(path string) bool
	// spent is called after a link has been used.
	spent func()

	mu       sync.Mutex
	token    string
	sessions map[digest]bool
}

func (g *gate) link() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return "http://" + g.address + "/?token=" + g.token
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	switch origin := r.Header.Get("Origin"); {
	case r.Host != g.address, origin != "" && origin != "http://"+g.address:
		api.WriteError(w, memory.Errorf(memory.Denied, "Cairn answers only its own page.").WithHint("Open the link that `cairn ui` printed."))
	case r.Method == http.MethodPost && r.URL.Path == sessionPath:
		g.signIn(w, r)
	case r.Method == http.MethodGet && g.isFile(r.URL.Path):
		g.files.ServeHTTP(w, r)
	case g.knows(r.Header.Get(sessionHeader)):
		g.next.ServeHTTP(w, r)
	default:
		refuse(w)
	}
}

func (g *gate) knows(session string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.sessions[digestOf(session)]
}

func (g *gate) signIn(w http.ResponseWriter, r *http.Request) {
	token, _ := io.ReadAll(io.LimitReader(r.Body, maxTokenBytes)) // part of a token matches nothing
	session, ok := g.exchange(strings.TrimSpace(string(token)))
	if !ok {
		refuse(w)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, session)
	g.spent()
}

func (g *gate) exchange(token string) (session string, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if digestOf(token) != digestOf(g.token) {
		return "", false
	}
	g.token, session = rand.Text(), rand.Text()
	g.sessions[digestOf(session)] = true
	return session, true
}

// refuse answers in a form that reads both as the API's failure and as the state of the service.
func refuse(w http.ResponseWriter) {
	failure := api.Failure{
		Code: memory.Denied, Message: "This tab is not signed in: a link works only once.",
		Hint: "Open the newest link in the terminal that runs `cairn ui`.",
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusForbidden)
	_ = json.NewEncoder(w).Encode(struct {
		api.Failure
		host.State
	}{failure, host.State{Phase: host.Failed, Failure: &failure}}) // the page has gone
}
