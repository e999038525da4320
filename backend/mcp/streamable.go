package mcp

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
)

// ServeStreamable answers one request of the streamable HTTP transport.
func (s *Sessions) ServeStreamable(w http.ResponseWriter, r *http.Request, peer Peer) {
	if mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)) {
		Refuse(w, http.StatusBadRequest, errNeedsSession())
		return
	}
	if id := r.Header.Get(server.HeaderKeySessionID); id != "" {
		s.resume(w, r, id, peer.Key)
		return
	}
	c, err := s.connect(r, peer)
	if err != nil {
		Refuse(w, http.StatusBadRequest, err)
		return
	}
	// Each session has a server of its own, as on stdio, so that none can see another's state.
	only := &onlySession{sessions: s, session: newSession(peer.Key)}
	only.transport = streamable(c, server.WithSessionIdManager(only), server.WithHeartbeatInterval(api.KeepAliveEvery))
	if err := s.add(only.session); err != nil {
		Refuse(w, http.StatusTooManyRequests, err)
		return
	}
	defer s.release(only.session)
	only.transport.ServeHTTP(w, r)
	if w.Header().Get(server.HeaderKeySessionID) == "" {
		s.end(only.session)
	}
}

func streamable(c *connection, opts ...server.StreamableHTTPOption) http.Handler {
	// The library's log quotes what clients send.
	quiet := server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler))
	return server.NewStreamableHTTPServer(c.server, append(opts, quiet, server.WithMaxRequestBodyBytes(MaxMessageBytes))...)
}

// onlySession implements server.SessionIdManager for a server that has one session.
type onlySession struct {
	*session
	sessions *Sessions
}

func (o *onlySession) Generate() string { return o.id }

func (o *onlySession) Validate(id string) (ended bool, err error) {
	if id != o.id {
		return false, errors.New("no such session")
	}
	return o.life.Err() != nil, nil
}

func (o *onlySession) Terminate(id string) (refused bool, err error) {
	if _, err = o.Validate(id); err == nil {
		o.sessions.end(o.session)
	}
	return false, err
}
