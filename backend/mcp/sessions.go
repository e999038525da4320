package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
)

// Limits of the HTTP transports.
const (
	// Many clients never end their sessions. Past either of these, the one unused for longest makes way.
	maxSessionsOfPeer = 128
	maxSessions       = 1024
	// sessionIdle ends a session that has had no request and no open stream for this long.
	sessionIdle = 2 * time.Hour
)

// A Peer is whoever sent a request over HTTP, as the port has established.
type Peer struct {
	// Key stands for its credentials. A session answers only the key that began it.
	Key string
	// Identify gives its name as a client. It is asked before each call, and can refuse the call.
	Identify func(context.Context) (string, error)
}

// Sessions serves MCP over HTTP to the clients of one port.
type Sessions struct {
	service *client.Client

	mu   sync.Mutex
	open map[string]*session
}

// NewSessions returns Sessions that call service as each of their clients.
func NewSessions(service *client.Client) *Sessions {
	return &Sessions{service: service, open: map[string]*session{}}
}

// A session is one client's connection between its requests.
type session struct {
	id, key string
	// transport handles its requests.
	transport http.Handler
	life      context.Context
	end       context.CancelFunc

	// These are guarded by Sessions.mu.
	requests int
	used     time.Time
	expiry   *time.Timer
}

func newSession(key string) *session {
	life, end := context.WithCancel(context.Background())
	return &session{id: rand.Text(), key: key, life: life, end: end}
}

// connect makes the server for a client that has a token, as the request's query describes it.
func (s *Sessions) connect(r *http.Request, peer Peer) (*connection, error) {
	query := r.URL.Query()
	tools := query.Get("tools")
	if tools != "" && tools != "default" && tools != "full" {
		return nil, memory.Errorf(memory.Invalid, "There is no such set of tools.").WithHint("Use ?tools=full, or leave it out.")
	}
	folders, err := api.FoldersIn(query)
	if err != nil {
		return nil, err
	}
	return newConnection(s.service,
		Options{Full: tools == "full", identify: peer.Identify, folders: func() []string { return folders }}), nil
}

// add keeps a session whose first request is under way, and must be followed by release.
func (s *Sessions) add(fresh *session) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	ofPeer := func(other *session) bool { return other.key == fresh.key }
	if !s.makeRoom(maxSessionsOfPeer, ofPeer) || !s.makeRoom(maxSessions, func(*session) bool { return true }) {
		return memory.Errorf(memory.Unavailable, "A client can have %d sessions in use, and all clients %d.",
			maxSessionsOfPeer, maxSessions).
			WithHint("Close some, and try again.")
	}
	fresh.requests, s.open[fresh.id] = 1, fresh
	fresh.expiry = time.AfterFunc(sessionIdle, func() {
		s.endWhere(func(other *session) bool { return other == fresh && other.requests == 0 })
	})
	return nil
}

func (s *Sessions) makeRoom(limit int, counts func(*session) bool) bool {
	var stalest *session
	for _, other := range s.open {
		if !counts(other) {
			continue
		}
		if limit--; other.requests == 0 && (stalest == nil || other.used.Before(stalest.used)) {
			stalest = other
		}
	}
	if limit <= 0 && stalest != nil {
		s.drop(stalest)
	}
	return limit > 0 || stalest != nil
}

func (s *Sessions) drop(ended *session) {
	delete(s.open, ended.id)
	ended.expiry.Stop()
	ended.end()
}

func (s *Sessions) release(used *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	used.requests, used.used = used.requests-1, time.Now()
	if used.life.Err() == nil {
		used.expiry.Reset(sessionIdle)
	}
}

// resume hands a request to the session with this id. Another's session looks like one that has ended.
func (s *Sessions) resume(w http.ResponseWriter, r *http.Request, id, key string) {
	s.mu.Lock()
	found := s.open[id]
	if found == nil || found.key != key {
		s.mu.Unlock()
		Refuse(w, http.StatusNotFound, memory.Errorf(memory.NotFound, "The session has ended.").WithHint("Connect again."))
		return
	}
	found.requests++
	s.mu.Unlock()
	defer s.release(found)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(found.life, cancel)()
	found.transport.ServeHTTP(w, r.WithContext(ctx))
}

func (s *Sessions) endWhere(ends func(*session) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, other := range s.open {
		if ends(other) {
			s.drop(other)
		}
	}
}

func (s *Sessions) end(ended *session) {
	s.endWhere(func(other *session) bool { return other == ended })
}

// HangUp ends the sessions that were begun with key.
func (s *Sessions) HangUp(key string) {
	s.endWhere(func(other *session) bool { return other.key == key })
}

// Close ends every session.
func (s *Sessions) Close() { s.endWhere(func(*session) bool { return true }) }

// Refuse answers a request that reaches no session with an error in the form that MCP clients show.
func Refuse(w http.ResponseWriter, status int, err error) {
	failure := api.FailureOf(err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	refusal := mcp.NewJSONRPCError(mcp.NewRequestId(nil), mcp.INVALID_REQUEST, failure.Message+" "+failure.Hint, nil)
	_ = json.NewEncoder(w).Encode(refusal) // the client has gone
}
