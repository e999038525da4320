package leaks

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"cairn/backend/mcp"
)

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
		response := send(http.MethodPost, path, message)
		if session := response.Header.Get("Mcp-Session-Id"); session != "" {
			header.Set("Mcp-Session-Id", session)
		}
		return w.body(response)
	}
}

func (w *world) overSSE(port, path string, header http.Header) rpc {
	send := w.overPort(port, header)
	stream := w.follow(send, path)
	_, postPath := stream.next()
	return func(message []byte) []byte {
		w.body(send(http.MethodPost, postPath, message)) //nolint:bodyclose // by w.body
		_, answer := stream.next()
		return []byte(answer)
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
