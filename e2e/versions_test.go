//go:build unix

package e2e

import (
	"context"
	"os/exec"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// stdioTransport starts a bridge with the machine's environment, and none of the developer's.
func (m *machine) stdioTransport(args ...string) *transport.Stdio {
	own := transport.WithCommandFunc(func(ctx context.Context, program string, _, args []string) (*exec.Cmd, error) {
		bridge := exec.CommandContext(ctx, program, args...)
		bridge.Env = m.env
		return bridge, nil
	})
	return transport.NewStdioWithOptions(m.binary, nil, append([]string{"mcp"}, args...), own)
}

type oneRoot string

func (r oneRoot) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	return &mcp.ListRootsResult{Roots: []mcp.Root{{URI: "file://" + string(r)}}}, nil
}

// Left to itself, mcp-go's client asks for the newest version first.
func TestAClientOfTheNewestProtocolWorksOnEachTransport(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.write("project/README", "")
	m.json("block", "create", "work")
	m.json("rules", "add", m.path("project"), "work")
	m.json("grant", "openmemory:ide", "personal", "write")
	url, dropIn := m.json("http", "on", "--port", "0").Get("url").Str, m.json("openmemory", "on", "--port", "0").Get("url").Str
	header := map[string]string{"Authorization": "Bearer " + m.json("token", "create", "ide", "--block", "personal", "--block", "work").Get("token").Str}

	made := func(over transport.Interface, err error) transport.Interface {
		must(t, err)
		return over
	}
	streamable := func(url string) transport.Interface {
		return made(transport.NewStreamableHTTP(url, transport.WithHTTPHeaders(header)))
	}
	sse := func(url string) transport.Interface {
		return made(transport.NewSSE(url, transport.WithHeaders(header)))
	}
	const newest, older = mcp.LATEST_PROTOCOL_VERSION, mcp.LATEST_LEGACY_PROTOCOL_VERSION
	for _, c := range []struct {
		name, version string
		over          transport.Interface
		roots, dropIn bool
	}{
		{name: "stdio", version: newest, over: m.stdioTransport("--client", "ide")},
		{name: "stdio with roots", version: older, over: m.stdioTransport("--client", "ide"), roots: true},
		{name: "HTTP", version: older, over: streamable(url + "/mcp")},
		{name: "HTTP with roots", version: older, over: streamable(url + "/mcp"), roots: true},
		{name: "SSE", version: older, over: sse(url + "/sse")},
		{name: "OpenMemory's HTTP", version: newest, over: streamable(dropIn + "/mcp/ide/http/ada"), dropIn: true},
		{name: "OpenMemory's SSE", version: older, over: sse(dropIn + "/mcp/ide/sse/ada"), dropIn: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			var options []mcpclient.ClientOption
			if c.roots {
				options = append(options, mcpclient.WithRootsHandler(oneRoot(m.path("project"))))
			}
			client := mcpclient.NewClient(c.over, options...)
			must(t, client.Start(ctx))
			defer client.Close()
			hello, err := client.Initialize(ctx, mcp.InitializeRequest{})
			must(t, err)
			equal(t, "version", hello.ProtocolVersion, c.version)
			call := func(tool, argument, value string) string {
				result, err := client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: map[string]any{argument: value}}})
				must(t, err)
				return mcp.GetTextFromContent(result.Content[0])
			}
			if c.dropIn {
				contains(t, call("add_memories", "text", "Came by "+c.name), `"event":"ADD"`)
				return
			}
			if !c.roots {
				call("use_block", "block", "work")
			}
			contains(t, call("remember", "text", "Came by "+c.name), "] in work")
		})
	}
}
