package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// inherited are the only variables that a client can be relied on to pass to its servers.
var inherited = []string{"HOME", "PATH", "USER", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "TEMP"}

// Probe starts an MCP server as a client would, recalls through it, and returns what list_blocks says.
func Probe(ctx context.Context, command string, args []string, env map[string]string) (string, error) {
	start := func(ctx context.Context, _ string, _, _ []string) (*exec.Cmd, error) {
		cmd := exec.CommandContext(ctx, command, args...)
		// A folder that no project rule is about.
		cmd.Dir, cmd.Env = os.TempDir(), []string{}
		for _, name := range inherited {
			if value, ok := os.LookupEnv(name); ok {
				cmd.Env = append(cmd.Env, name+"="+value)
			}
		}
		for name, value := range env {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		return cmd, nil
	}
	c := mcpclient.NewClient(transport.NewStdioWithOptions(command, nil, args, transport.WithCommandFunc(start)))
	if err := c.Start(ctx); err != nil {
		return "", fmt.Errorf("its command does not start: %w", err)
	}
	defer c.Close()
	hello := mcp.InitializeParams{
		ProtocolVersion: mcp.LATEST_LEGACY_PROTOCOL_VERSION, ClientInfo: mcp.Implementation{Name: "cairn-doctor", Version: "1"},
	}
	if _, err := c.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err != nil {
		return "", fmt.Errorf("its command does not answer as an MCP server: %w", err)
	}
	if _, err := callText(ctx, c, "recall", map[string]any{"query": ""}); err != nil {
		return "", err
	}
	return callText(ctx, c, "list_blocks", map[string]any{})
}

func callText(ctx context.Context, c *mcpclient.Client, name string, arguments map[string]any) (string, error) {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
	if err != nil {
		return "", fmt.Errorf("its command cannot %s: %w", name, err)
	}
	text := ""
	for _, content := range result.Content {
		text += mcp.GetTextFromContent(content)
	}
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}
