package leaks

import (
	"bufio"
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
	"cairn/backend/mcp"
	"cairn/backend/memory"
	"cairn/backend/service"
)

const (
	socketDoor     = "the socket"
	portDoor       = "the HTTP port"
	eventsDoor     = "the stream of events"
	stdioDoor      = "MCP on stdio"
	httpDoor       = "MCP over HTTP"
	openMemoryDoor = "OpenMemory"
)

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
		check(w.t, err)
		return response
	}
}

func (w *world) overSocket(c caller) sender {
	as := w.owner
	if c.tool != nil {
		as = as.As(service.Caller{Client: c.name, Folders: []string{cmp.Or(c.folder, os.Getenv("HOME"))}})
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
		all = append(all, operation{pattern, method == http.MethodGet || pattern == "POST "+api.Recall.Path, func(p probe, plain bool) exchange {
			target, body := p.request(pattern, route, plain)
			if !known {
				target, body = target+"block="+p.text(pattern, "block", plain)+"&query="+p.clue, []byte("{}\n")
			}
			response := send(method, target, body) //nolint:bodyclose // by w.body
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

// An rpc sends one JSON-RPC message of an MCP session, and returns the answer.
type rpc func(message []byte) []byte

func (w *world) overStdio(c caller) rpc {
	w.test.Setenv("CLAUDE_PROJECT_DIR", c.folder)
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	go func() {
		answers.CloseWithError(mcp.Serve(w.ctx, w.owner, mcp.Options{Client: c.name, Full: true}, requests, answers))
	}()
	w.t.Cleanup(func() { _ = toServer.Close() })
	lines := bufio.NewReader(fromServer)
	return func(message []byte) []byte {
		_, err := toServer.Write(append(message, '\n'))
		check(w.t, err)
		answer, err := lines.ReadBytes('\n')
		check(w.t, err)
		return answer
	}
}

func (w *world) overHTTP(port, path string, header http.Header) rpc {
	send := w.overPort(port, header)
	return func(message []byte) []byte {
		response := send(http.MethodPost, path, message) //nolint:bodyclose // by w.body
		if session := response.Header.Get("Mcp-Session-Id"); session != "" {
			header.Set("Mcp-Session-Id", session)
		}
		return w.body(response)
	}
}

type listing struct {
	Result struct {
		Tools []struct {
			Name        string
			InputSchema *schema
			Annotations struct{ ReadOnlyHint bool }
		}
		Resources         []struct{ URI string }
		ResourceTemplates []struct{ URITemplate string }
		Prompts           []struct {
			Name      string
			Arguments []struct{ Name string }
		}
	}
}

// offered makes an operation of all that an MCP server lists.
func (w *world) offered(send rpc, prefix string) (all []operation) {
	call := func(method string, params any) exchange {
		request := encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
		answer := send(request)
		outcome := decode[struct{ Result *struct{ IsError bool } }](w, answer)
		return exchange{request: string(request), answer: string(answer), ok: outcome.Result != nil && !outcome.Result.IsError}
	}
	call("initialize", map[string]any{"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "test", "version": "1"}})
	var lists listing
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		listed := call(method, struct{}{})
		check(w.t, json.Unmarshal([]byte(listed.answer), &lists))
		if listed.ok {
			all = append(all, operation{prefix + method, true, func(probe, bool) exchange { return listed }})
		}
	}
	for _, t := range lists.Result.Tools {
		all = append(all, operation{prefix + "tool " + t.Name, t.Annotations.ReadOnlyHint, func(p probe, plain bool) exchange {
			return call("tools/call", map[string]any{"name": t.Name, "arguments": p.object(t.Name, t.InputSchema, plain)})
		}})
	}
	resource := func(uri string) operation {
		return operation{"resource " + uri, true, func(p probe, _ bool) exchange {
			return call("resources/read", map[string]string{"uri": strings.Replace(uri, "{block}", p.block.name, 1)})
		}}
	}
	for _, r := range lists.Result.Resources {
		all = append(all, resource(r.URI))
	}
	for _, r := range lists.Result.ResourceTemplates {
		all = append(all, resource(r.URITemplate))
	}
	for _, prompt := range lists.Result.Prompts {
		all = append(all, operation{"prompt " + prompt.Name, true, func(p probe, plain bool) exchange {
			arguments := map[string]string{}
			for _, argument := range prompt.Arguments {
				arguments[argument.Name] = p.text(prompt.Name, argument.Name, plain)
			}
			return call("prompts/get", map[string]any{"name": prompt.Name, "arguments": arguments})
		}})
	}
	return all
}
