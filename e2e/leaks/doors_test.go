package leaks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	socketDoor        = "the socket"
	portDoor          = "the HTTP port"
	eventsDoor        = "the stream of events"
	contextDoor       = "the stream of a context"
	stdioDoor         = "MCP on stdio"
	httpDoor          = "MCP over HTTP"
	sseDoor           = "MCP over SSE"
	openMemoryDoor    = "OpenMemory"
	openMemorySSEDoor = "OpenMemory over SSE"
)

var doors = []string{socketDoor, portDoor, eventsDoor, contextDoor, stdioDoor, httpDoor, sseDoor, openMemoryDoor, openMemorySSEDoor}

// tellOfWork are the operations that are there to give episodes.
var tellOfWork = []string{"GET " + api.Handoff.Path, "GET " + api.Open.Path, "POST " + api.Brief.Path, "tool open", "tool recall"}

// An operation is a route, tool, resource or prompt at one door, for one caller.
type operation struct {
	name  string
	reads bool
	send  func(p probe, plain bool) exchange
}

// An exchange is a request and its answer. Refused says that access was denied, as against the request being wrong.
type exchange struct {
	request, answer string
	ok, refused     bool
}

type document struct {
	Paths      map[string]map[string]routeDescription
	Components struct{ Schemas map[string]*schema }
}

type routeDescription struct {
	Parameters []struct {
		Name, In string
		Required bool
		Schema   *schema
	}
	RequestBody struct {
		Content map[string]struct{ Schema *schema }
	}
}

func decode[T any](w *world, encoded []byte) (value T) {
	w.t.Helper()
	if err := json.Unmarshal(encoded, &value); err != nil {
		w.t.Fatalf("%v: %s", err, encoded)
	}
	return value
}

func encode(value any) []byte {
	encoded, _ := json.Marshal(value) // only maps, lists and documents
	return encoded
}

// A sender makes an HTTP request at one door. The caller must close the body.
type sender func(method, target string, body []byte) *http.Response

func (w *world) sender(transport http.RoundTripper, base string, header http.Header) sender {
	return func(method, target string, body []byte) *http.Response {
		request, err := http.NewRequestWithContext(w.ctx, method, base+target, bytes.NewReader(body))
		check(w.t, err)
		header.Set("Content-Type", "application/json")
		header.Set("Accept", "application/json, text/event-stream")
		request.Header = header.Clone()
		response, err := transport.RoundTrip(request)
		if err != nil {
			w.t.Fatalf("%s %s: %v", method, target, err)
		}
		return response
	}
}

func (w *world) overSocket(c caller) sender {
	as := w.owner
	if c.tool != nil {
		as = as.As(wire.Caller{Client: c.name, Folders: []string{cmp.Or(c.folder, os.Getenv("HOME"))}})
	}
	return w.sender(as, "http://"+client.Host, http.Header{})
}

func (w *world) overPort(port string, header http.Header) sender {
	return w.sender(http.DefaultTransport, w.ports[port], header)
}

func bearer(c caller) http.Header { return http.Header{"Authorization": {"Bearer " + c.token}} }

func (w *world) body(response *http.Response) []byte {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(w.t, err)
	return body
}

// routes makes an operation of each pattern. One that the document lacks is sent a query and a body with the usual names.
func (w *world) routes(send sender, patterns []string, described document) (all []operation) {
	for _, pattern := range patterns {
		method, path, _ := strings.Cut(pattern, " ")
		if path == "" || path == api.EventsPath {
			continue
		}
		route, known := described.Paths[path][strings.ToLower(method)]
		reads := method == http.MethodGet || path == api.Recall.Path || path == api.Brief.Path
		all = append(all, operation{pattern, reads, func(p probe, plain bool) exchange {
			target, body := p.request(pattern, route, plain)
			if !known {
				target, body = target+"block="+p.text(pattern, "block", plain)+"&query="+p.clue, []byte("{}\n")
			}
			response := send(method, target, body)
			answer := w.body(response)
			var failure api.Failure
			_ = json.Unmarshal(answer, &failure) // a stream is not JSON
			return exchange{
				fmt.Sprint(method, " ", target, " ", string(body)), string(answer),
				response.StatusCode == http.StatusOK && failure.Code == "", failure.Code == memory.Denied,
			}
		}})
	}
	return all
}

func (p probe) request(pattern string, route routeDescription, plain bool) (target string, body []byte) {
	_, target, _ = strings.Cut(pattern, " ")
	query := url.Values{}
	for _, param := range route.Parameters {
		value := fmt.Sprint(p.value(pattern, param.Name, param.Schema, plain))
		if param.In == "path" {
			target = strings.Replace(target, "{"+param.Name+"}", url.PathEscape(value), 1)
		} else if param.Required || p.gives(param.Name, plain) || param.Name == "type" && strings.Contains(pattern, "link") {
			query.Set(param.Name, strings.Trim(value, "[]"))
		}
	}
	if s := route.RequestBody.Content["application/json"].Schema; s != nil {
		body = encode(p.object(pattern, s, plain))
	}
	return target + "?" + query.Encode(), body
}
