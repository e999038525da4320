package mcp

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func mendArgumentsOn(s *server.MCPServer) server.OnBeforeCallToolFunc {
	return func(_ context.Context, _ any, request *mcp.CallToolRequest) {
		if tool := s.GetTool(request.Params.Name); tool != nil {
			mendArguments(request, tool.Tool.InputSchema)
		}
	}
}

// mendArguments reads arguments as models and clients really send them: null for one that is not given, and a string for
// a number, a switch or a list. A string that does not plainly spell such a value is left for validation to refuse.
func mendArguments(request *mcp.CallToolRequest, schema mcp.ToolInputSchema) {
	arguments := request.GetArguments()
	for name, value := range arguments {
		property, _ := schema.Properties[name].(map[string]any)
		if text, ok := value.(string); ok && property != nil && property["type"] != "string" {
			value = valueOf(strings.TrimSpace(text), property)
		}
		if arguments[name] = value; value == nil {
			delete(arguments, name)
		}
	}
	// Validation would go by these.
	request.Params.RawArguments = nil
}

func valueOf(text string, property map[string]any) (value any) {
	if property["type"] == "boolean" {
		text = strings.ToLower(text)
	}
	items, _ := property["items"].(map[string]any)
	if items["type"] == "string" && text != "" && text != "null" && !strings.HasPrefix(text, "[") {
		var list []any
		for item := range strings.SplitSeq(text, ",") {
			list = append(list, strings.TrimSpace(item))
		}
		return list
	}
	if text != "" && json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}
