package app

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// endpointRig has the Block work curated by a server that answers as reply does.
func endpointRig(t *testing.T, reply func(*http.Request) string) *rig {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// Until the body has been read, the server does not notice that its caller has gone.
		_, _ = io.Copy(io.Discard, request.Body)
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": reply(request)}}}})
	}))
	t.Cleanup(server.Close)
	r := newRig(t, curated, func(opts *core.Options) { opts.EndpointSilence = time.Millisecond })
	r.blocks("work")
	r.set("", settings.EndpointURLKey, server.URL+"/v1")
	r.set("", "endpoint-model", "remote")
	r.set("work", "endpoint", "on")
	return r
}

func (r *rig) endpoint() wire.EndpointStatus {
	r.t.Helper()
	return *must(r.Status(r.ctx, wire.Owner(), wire.Nothing{}))(r.t).Curator.Endpoint
}

func TestAnEndpointThatHangsIsNamedAndHoldsUpNoOtherBlock(t *testing.T) {
	var hangs atomic.Bool
	hangs.Store(true)
	r := endpointRig(t, func(request *http.Request) string {
		if hangs.Load() {
			<-request.Context().Done()
		}
		return "Bananas"
	})
	equal(t, append(r.endpoint().Blocks, r.endpoint().State), "work", endpointUntested)
	r.ingest(wire.IngestOptions{Block: "work"}, chat("w", "", "We chose Postgres for billing."))
	r.until("the hang is named", func() bool { return strings.Contains(r.endpoint().Problem, "has not answered") })
	r.ingest(intoPersonal, chat("p", "", "I am allergic to peanuts."))
	r.until("the other Block is curated", func() bool { return len(r.listed("personal")) == 1 })
	must(r.Upkeep(r.ctx, wire.Owner(), wire.BlocksScope{Block: "personal"}))(t)
	equal(t, append(r.listed("work"), r.endpoint().State), endpointFailing)

	hangs.Store(false)
	must(r.RetryCurator(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	status := r.wait()
	equal(t, []string{status.Curator.Endpoint.State}, endpointUnfit)
	wantAll(t, strings.Join(status.Warnings, "\n"), "remote at your endpoint failed every part of its self-test")
	r.holding("work", "Postgres")
}

func TestAKeyIsNotSentToANewAddress(t *testing.T) {
	r := newRig(t)
	key := func() string { return r.Catalog().Value(settings.EndpointKey) }
	r.set("", "endpoint-key", "letmein")
	r.set("", settings.EndpointURLKey, "http://localhost:1/v1")
	r.set("", settings.EndpointURLKey, "http://localhost:1/v1")
	equal(t, []string{key()}, "letmein")
	for _, address := range []string{"http://localhost:2/v1", ""} {
		r.set("", "endpoint-key", "letmein")
		r.set("", settings.EndpointURLKey, address)
		equal(t, []string{key()}, "")
	}
}
