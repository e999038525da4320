package loopback_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/daemon"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
	`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// A rig is a vault's owner in this process, with a real socket and real ports.
type rig struct {
	*testing.T
	home  home.Dir
	owner *client.Client
	stop  func()
}

func newRig(t *testing.T) *rig {
	dir := t.TempDir()
	for name, value := range map[string]string{
		"HOME": dir, "CAIRN_MODELS": filepath.Join(dir, "no-models"), "HF_HUB_OFFLINE": "1", "CAIRN_CURATOR": "off",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(dir, "no-bus"),
	} {
		t.Setenv(name, value)
	}
	r := &rig{T: t, home: home.Dir(filepath.Join(dir, "home"))}
	r.start()
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.Background())
	owner, err := daemon.Start(ctx, r.home)
	if err != nil {
		r.Fatal(err)
	}
	r.owner = client.New(r.home, "")
	r.stop = func() {
		r.stop = func() {}
		r.owner.Close()
		cancel()
		if _, err := owner.Run(ctx); err != nil {
			r.Error(err)
		}
	}
}

func do[Req, Res any](r *rig, route api.Route[Req, Res], req Req) Res {
	r.Helper()
	res, err := client.Call(r.Context(), r.owner, route, req)
	if err != nil {
		r.Fatalf("%s: %v", route.ID, err)
	}
	return res
}

func ref(name string) wire.Target { return wire.Target{Ref: name} }

// open turns a port on at any free number, and returns its address.
func (r *rig) open(name string) string {
	return do(r, api.SetPort, wire.SetPortRequest{Target: ref(name), On: true, Number: new(0)}).URL
}

// holder gives a new client a token and a right on personal. The HTTP port must be open.
func (r *rig) holder(name string, right memory.Right) *caller {
	made := do(r, api.CreateToken, wire.CreateTokenRequest{Client: name, Grants: []wire.GrantInfo{{Block: "personal", Right: right}}})
	return r.stranger(made.URL).with("Authorization", "Bearer "+made.Token)
}

func (r *rig) stranger(url string) *caller {
	return &caller{r.T, url, http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}}
}

// A caller sends requests to a port with the same headers.
type caller struct {
	*testing.T
	url    string
	header http.Header
}

func (c *caller) with(name, value string) *caller {
	other := &caller{c.T, c.url, c.header.Clone()}
	other.header.Set(name, value)
	return other
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (c *caller) begin(method, path string, body io.Reader) *http.Response {
	c.Helper()
	request, err := http.NewRequestWithContext(c.Context(), method, c.url+path, body)
	if err != nil {
		c.Fatal(err)
	}
	request.Header, request.Host = c.header, c.header.Get("Host")
	// So that a refusal does not cut off a large request as it is being sent.
	if request.ContentLength > 1<<20 {
		request.Header = c.with("Expect", "100-continue").header
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func (c *caller) send(method, path, body string) answer {
	c.Helper()
	response := c.begin(method, path, strings.NewReader(body))
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	if err != nil {
		c.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, string(read)}
}

// expect checks a request's status, and that its answer holds text.
func (c *caller) expect(status int, text, method, path, body string) answer {
	c.Helper()
	got := c.send(method, path, body)
	if got.status != status || !strings.Contains(got.body, text) {
		c.Errorf("%s %s: got %d %.300s, want %d with %q", method, path, got.status, got.body, status, text)
	}
	return got
}

// session begins an MCP session over streamable HTTP.
func (c *caller) session() *caller {
	c.Helper()
	return c.with("Mcp-Session-Id", c.expect(http.StatusOK, "serverInfo", "POST", "/mcp", initialize).header.Get("Mcp-Session-Id"))
}

func toolCall(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

// tool returns the text of a tool's result.
func (c *caller) tool(path, name, arguments string) string {
	c.Helper()
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	got := c.send("POST", path, toolCall(name, arguments))
	if json.Unmarshal([]byte(got.body), &reply) != nil || len(reply.Result.Content) != 1 {
		c.Fatalf("%s: %d %s", name, got.status, got.body)
	}
	return reply.Result.Content[0].Text
}

type stream struct {
	*testing.T
	lines *bufio.Scanner
}

func (c *caller) stream(path string) *stream {
	c.Helper()
	response := c.begin("GET", path, nil) //nolint:bodyclose // when the test ends
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != "text/event-stream" {
		c.Fatalf("GET %s: %s", path, response.Status)
	}
	return &stream{c.T, bufio.NewScanner(response.Body)}
}

// next returns the next event, which has no name once the stream has ended.
func (s *stream) next() (name, data string) {
	for s.lines.Scan() {
		if rest, ok := strings.CutPrefix(s.lines.Text(), "event: "); ok {
			name = rest
		} else if data, ok = strings.CutPrefix(s.lines.Text(), "data: "); ok {
			return name, data
		}
	}
	return "", ""
}

func (s *stream) expect(name, text string) string {
	s.Helper()
	got, data := s.next()
	if got != name || !strings.Contains(data, text) {
		s.Fatalf("got the event %q %s, want %q with %q", got, data, name, text)
	}
	return data
}
