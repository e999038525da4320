package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// answersSanely checks that a request gets an answer, or a refusal that is its sender's fault and has a next step.
func (d *door) answersSanely(t *testing.T, caller wire.Caller, request *http.Request) string {
	// For the routes that wait for the curator, or stream.
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	api.SetCaller(request.Header, caller)
	request.Header.Set("Content-Type", "application/json")
	recorded := httptest.NewRecorder()
	d.ServeHTTP(recorded, request.WithContext(ctx))
	var failure api.Failure
	if recorded.Code >= http.StatusBadRequest && ctx.Err() == nil {
		if json.Unmarshal(recorded.Body.Bytes(), &failure) != nil || recorded.Code >= http.StatusInternalServerError || failure.Hint == "" {
			t.Fatalf("%s %s: %d %s", request.Method, request.URL, recorded.Code, recorded.Body)
		}
	}
	return recorded.Body.String()
}

// FuzzRequest calls every route as a client. Each request is parsed in full, and the owner's routes, which
// could run commands, write files or reach the network, then refuse it.
func FuzzRequest(f *testing.F) {
	const hidden = "quillwort"
	d := newDoor(f)
	d.asOwner(post, "/v1/blocks", `{"name": "health"}`)
	d.asOwner(post, "/v1/memories", `{"block": "health", "text": "Takes `+hidden+` daily"}`)
	d.asOwner(post, "/v1/clients/editor/grants", `{"block": "personal", "right": "write"}`)
	var own wire.Remembered
	_ = json.Unmarshal([]byte(d.asOwner(post, "/v1/memories", `{"text": "Rent is 900"}`)), &own)

	calls := append(everyCall(f), call{get, api.ContextPath, ""})
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(a.path+a.method, b.path+b.method) })
	for i, c := range calls {
		f.Add(uint8(i), "", "block=personal&limit=2&query=takes", c.body)
	}
	for i, c := range calls {
		switch c.method + c.path {
		case post + api.Recall.Path:
			f.Add(uint8(i), "", "", `{"query": "takes daily last March", "blocks": ["personal"], "limit": 3, "budget": 60, "as_of": "2026-03-02T16:05:00Z", "last": 2}`)
		case post + api.Remember.Path:
			f.Add(uint8(i), "", "", `{"text": "Đà Nẵng", "tags": ["a"], "metadata": {"k": "v"}, "core": true, "priority": 5, "confidence": 0.5, "valid_from": "2026-03-02T16:05:00Z"}`)
		case post + api.SaveConversation.Path:
			f.Add(uint8(i), "", "", `{"conversation": "c", "messages": [{"role": "user", "text": "I moved to Ghent", "time": "2022-06-10T10:00:00Z"}]}`)
		}
	}
	f.Fuzz(func(t *testing.T, route uint8, ref, query, body string) {
		c := calls[int(route)%len(calls)]
		path := strings.Replace(c.path, "/personal", "/"+url.PathEscape(cmp.Or(ref, string(own.ID))), 1)
		request := httptest.NewRequest(c.method, path, strings.NewReader(body))
		request.URL.RawQuery = query
		if answer := d.answersSanely(t, wire.Caller{Client: "editor"}, request); strings.Contains(answer, hidden) || d.stopped {
			t.Fatalf("%s %s reached past its grant: %s", c.method, path, answer)
		}
	})
}

func FuzzCallerHeader(f *testing.F) {
	f.Add("owner=true", "ide", "", "/src")
	f.Add("client=a&owner=true;folder=%zz", "&owner=true", "a b\r\n", `C:\x;y`)
	f.Fuzz(func(t *testing.T, raw, name, using, folder string) {
		header := http.Header{callerHeader: {raw}}
		if values, err := url.ParseQuery(raw); api.CallerOf(header).IsOwner() && (err != nil || values.Has("client") || values.Get("owner") != "true") {
			t.Fatalf("%q is taken for the owner", raw)
		}
		api.SetCaller(header, wire.Caller{Client: name, Using: using, Folders: []string{folder}})
		got := api.CallerOf(header)
		if got.IsOwner() || got.Client != name || got.Using != using || !slices.Equal(got.Folders, []string{folder}) || strings.ContainsAny(header.Get(callerHeader), "\r\n\x00") {
			t.Fatalf("%q is read as %+v", header.Get(callerHeader), got)
		}
	})
}

func FuzzIngestStream(f *testing.F) {
	d := newDoor(f)
	when := time.Date(2026, time.March, 2, 16, 5, 0, 0, time.UTC)
	batch, _ := json.Marshal(memory.Batch{
		Transcripts: []memory.Transcript{{Format: "generic", Key: "c1", Title: "Billing", Folder: "/src/app", Turns: []memory.Turn{
			{ID: "m1", Key: "m1", Role: memory.User, Speaker: "Ada", Time: when, Text: "We chose Postgres."},
		}}},
		Notes: []memory.Note{{
			Format: "markdown", Source: "notes.md", ID: "n1", Text: "The code is amber.", Author: memory.User, Type: memory.Fact, State: memory.Current,
			Tags: []string{"home"}, Metadata: map[string]string{"k": "v"}, Confidence: 0.5, Importance: 0.5, ValidFrom: when, ValidTo: when.AddDate(1, 0, 0),
		}},
		Marks: []memory.FileMark{{Path: "/src/app/chat.jsonl", Size: 9, Modified: when, Complete: true, Resume: "9"}},
	})
	for _, options := range []string{"{}", `{"block": "personal", "label": "l", "automatic": true}`, `{"fallback": "personal", "dry_run": true}`} {
		f.Add(options + "\n" + string(batch) + "\r\n" + string(batch))
	}
	f.Fuzz(func(t *testing.T, stream string) {
		d.answersSanely(t, wire.Owner(), httptest.NewRequest(post, api.IngestPath, strings.NewReader(stream)))
	})
	if verdict := d.asOwner(post, "/v1/verify", "{}"); !strings.Contains(verdict, `"ok":true`) {
		f.Error(verdict)
	}
}
