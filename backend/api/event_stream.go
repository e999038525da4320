package api

import (
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"
)

// KeepAliveEvery is how long a stream stays silent. Clients give up on one after a minute or more.
const KeepAliveEvery = 20 * time.Second

// EventStreamType is the content type of server-sent events.
const EventStreamType = "text/event-stream"

// An EventStream writes server-sent events, with a comment now and then to show that it is alive.
type EventStream struct {
	mu sync.Mutex
	// w is nil once the stream is closed.
	w         http.ResponseWriter
	keepAlive *time.Timer
}

// BeginStream answers a request with a stream, which must be closed before the handler returns.
func BeginStream(w http.ResponseWriter) *EventStream {
	w.Header().Set("Content-Type", EventStreamType)
	w.Header().Set("Cache-Control", "no-store")
	s := &EventStream{w: w}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepAlive = time.AfterFunc(KeepAliveEvery, func() { _ = s.write(":\n\n") }) // a reader that has gone ends the request
	return s
}

// Send writes one event whose data is JSON.
func (s *EventStream) Send(name string, data any) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return s.SendText(name, string(encoded))
}

// SendText writes one event whose data is a line of text.
func (s *EventStream) SendText(name, line string) error {
	return s.write("event: " + name + "\ndata: " + line + "\n\n")
}

func (s *EventStream) write(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil {
		return io.ErrClosedPipe
	}
	s.keepAlive.Reset(KeepAliveEvery)
	if _, err := io.WriteString(s.w, text); err != nil {
		return err
	}
	return http.NewResponseController(s.w).Flush()
}

// Close ends the stream's use of the response.
func (s *EventStream) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepAlive.Stop()
	s.w = nil
}

// EndWithError is WriteError for a request whose answer may have begun as a stream, which then ends with an "error" event.
func EndWithError(w http.ResponseWriter, err error) {
	if w.Header().Get("Content-Type") != EventStreamType {
		WriteError(w, err)
		return
	}
	stream := BeginStream(w)
	defer stream.Close()
	_ = stream.Send("error", FailureOf(err)) // the caller may have gone
}
