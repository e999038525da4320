package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"cairn/backend/api"
	"cairn/backend/memory"
)

// maxQueuedBytes bounds the requests of one SSE session that wait their turn.
const maxQueuedBytes = 2 * MaxMessageBytes

// ServeSSE holds the stream of the older HTTP transport open. It tells the client to post its messages to postPath.
func (s *Sessions) ServeSSE(w http.ResponseWriter, r *http.Request, peer Peer, postPath string) {
	c, err := s.connect(r, peer)
	if err != nil {
		Refuse(w, http.StatusBadRequest, err)
		return
	}
	s.stream(w, r, c, peer.Key, postPath)
}

// ServeSSEPost takes one message for a stream, on which it is then answered.
func (s *Sessions) ServeSSEPost(w http.ResponseWriter, r *http.Request, key string) {
	s.resume(w, r, r.URL.Query().Get("session_id"), key)
}

func (s *Sessions) stream(w http.ResponseWriter, r *http.Request, c *connection, key, postPath string) {
	t := &sseSession{session: newSession(key), server: c.server, queue: make(chan []byte,
		queueSize), out: make(chan any), notices: make(chan mcp.JSONRPCNotification, 16)}
	t.transport = t
	if err := s.add(t.session); err != nil {
		Refuse(w, http.StatusTooManyRequests, err)
		return
	}
	defer s.end(t.session)
	go t.work()

	events := api.BeginStream(w)
	defer events.Close()
	for err := events.SendText("endpoint", postPath+"?session_id="+t.id); err == nil; {
		select {
		case message := <-t.out:
			err = events.Send("message", message)
		case notice := <-t.notices:
			err = events.Send("message", notice)
		case <-r.Context().Done():
			return
		case <-t.life.Done():
			return
		}
	}
}

// An sseSession is the older HTTP transport for one client. The library's own cannot ask for roots, without which
// project rules would not hold, and runs a client's calls in any order.
type sseSession struct {
	*session
	server *server.MCPServer

	queue       chan []byte
	queuedBytes atomic.Int64
	out         chan any
	notices     chan mcp.JSONRPCNotification
	initialized atomic.Bool

	mu           sync.Mutex
	info         mcp.Implementation
	capabilities mcp.ClientCapabilities
	// question is the id of the last request to the client, and answer is where its result goes.
	question int64
	answer   chan gjson.Result
}

func (t *sseSession) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxMessageBytes))
	if err != nil || !json.Valid(message) {
		Refuse(w, http.StatusBadRequest, memory.Errorf(memory.Invalid, "The request is not JSON.").WithHint("Post one JSON-RPC message."))
		return
	}
	switch isRequest, hasID := classify(message); {
	case !isRequest && hasID:
		t.takeAnswer(gjson.ParseBytes(message))
	case hasID && isSessionless(message):
		id := mcp.NewRequestId(gjson.GetBytes(message, "id").Value())
		t.send(t.life, mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, refusal(errNeedsSession()).Error(), nil))
	case !hasID || gjson.GetBytes(message, "method").Str == string(mcp.MethodPing):
		// A cancellation or a ping must not wait behind a call.
		t.handle(message)
	case !t.enqueue(message):
		Refuse(w, http.StatusTooManyRequests, memory.Errorf(memory.Unavailable, "Too many calls are waiting.").
			WithHint("Wait for their answers."))
		return
	}
	w.WriteHeader(http.StatusAccepted)
}

func (t *sseSession) enqueue(message []byte) bool {
	if t.queuedBytes.Add(int64(len(message))) <= maxQueuedBytes {
		select {
		case t.queue <- message:
			return true
		default:
		}
	}
	t.queuedBytes.Add(-int64(len(message)))
	return false
}

// work answers requests one by one, so that a client's write comes before its next read.
func (t *sseSession) work() {
	for {
		select {
		case message := <-t.queue:
			t.handle(message)
			t.queuedBytes.Add(-int64(len(message)))
		case <-t.life.Done():
			return
		}
	}
}

func (t *sseSession) handle(message []byte) {
	// This is the vault's owner, and nothing above this goroutine would keep it alive.
	defer func() {
		if recover() != nil {
			t.end()
		}
	}()
	if answer := t.server.HandleMessage(t.server.WithContext(t.life, t), message); answer != nil {
		t.send(t.life, answer)
	}
}

func (t *sseSession) send(ctx context.Context, message any) {
	select {
	case t.out <- message:
	case <-ctx.Done():
	}
}

// ListRoots implements server.SessionWithRoots. Calls take turns, so one question is out at most.
func (t *sseSession) ListRoots(ctx context.Context, _ mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	answer := make(chan gjson.Result, 1)
	t.mu.Lock()
	t.question, t.answer = t.question+1, answer
	id := t.question
	t.mu.Unlock()
	t.send(ctx, map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": id, "method": mcp.MethodListRoots})
	select {
	case result := <-answer:
		if !result.Exists() {
			return nil, errors.New("the client gave no roots")
		}
		roots := &mcp.ListRootsResult{}
		return roots, json.Unmarshal([]byte(result.Raw), roots)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *sseSession) takeAnswer(message gjson.Result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.answer != nil && message.Get("id").Int() == t.question {
		t.answer <- message.Get("result")
		t.answer = nil
	}
}

// The rest implements server.SessionWithClientInfo.

func (t *sseSession) SessionID() string { return t.id }
func (t *sseSession) Initialize()       { t.initialized.Store(true) }
func (t *sseSession) Initialized() bool { return t.initialized.Load() }

func (t *sseSession) NotificationChannel() chan<- mcp.JSONRPCNotification { return t.notices }

func (t *sseSession) GetClientInfo() mcp.Implementation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.info
}

func (t *sseSession) SetClientInfo(info mcp.Implementation) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.info = info
}

func (t *sseSession) GetClientCapabilities() mcp.ClientCapabilities {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.capabilities
}

func (t *sseSession) SetClientCapabilities(capabilities mcp.ClientCapabilities) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.capabilities = capabilities
}
