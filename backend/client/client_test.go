package client

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"cairn/backend/api"
	"cairn/backend/home"
	"cairn/backend/socket"
	"cairn/backend/wire"
)

// dropsFirstAnswer returns a client of a service that takes its first call and hangs up.
func dropsFirstAnswer(t *testing.T) (*Client, *atomic.Int32) {
	dir, calls := home.Dir(t.TempDir()), new(atomic.Int32)
	listener, err := socket.Listen(dir)
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != api.HelloPath && calls.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		_ = json.NewEncoder(w).Encode(struct{}{})
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return New(dir, ""), calls
}

func wantCalls[Req, Res any](t *testing.T, route api.Route[Req, Res], req Req, want int32) {
	t.Helper()
	c, calls := dropsFirstAnswer(t)
	_, err := Call(t.Context(), c, route, req)
	if calls.Load() != want {
		t.Errorf("%s was called %d times, want %d", route.ID, calls.Load(), want)
	}
	if told := err != nil && strings.Contains(err.Error(), checkFirst); told != (want == 1) {
		t.Errorf("%s gave %v", route.ID, err)
	}
}

func TestAnInterruptedCallIsRepeatedOnlyWhereThatIsHarmless(t *testing.T) {
	wantCalls(t, api.List, wire.ListRequest{}, 2)
	wantCalls(t, api.Recall, wire.RecallRequest{}, 2)
	wantCalls(t, api.Remember, wire.RememberRequest{}, 2)
	wantCalls(t, api.Feedback, wire.FeedbackRequest{Target: wire.Target{Ref: "a"}}, 1)
	wantCalls(t, api.CreateToken, wire.CreateTokenRequest{}, 1)
}
