package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const traversalDepth = 2

// graphTools are for links, entities and projects.
func (c *connection) graphTools() []server.ServerTool {
	end := func(name string) mcp.ToolOption {
		return mcp.WithString(name, mcp.Required(), mcp.Description("A memory's id or an entity's name"))
	}
	linkType, anyType := enumArg("type", memory.LinkTypes, mcp.Required()), enumArg("type", memory.LinkTypes)
	return []server.ServerTool{
		tool(c, "link", adds, link, "Link two memories or entities of one Block.",
			end("from"), end("to"), linkType, mcp.WithString("label"), blockArg),
		tool(c, "unlink", overwrites, unlink, "Remove a link that you made.", end("from"), end("to"), linkType, blockArg),
		tool(c, "neighbours", reads, graph, "Show what is linked directly to a memory or entity.", end("from"), anyType, blockArg),
		tool(c, "traverse", reads, func(ctx context.Context, c *client.Client, req wire.GraphRequest) (string, error) {
			req.Depth = cmp.Or(req.Depth, traversalDepth)
			return graph(ctx, c, req)
		}, "Follow links outward from a memory or entity.", end("from"), mcp.WithInteger("depth",
			mcp.Description("Default 2, at most 6")), anyType, blockArg),
		tool(c, "list_entities", reads, listEntities, "List the people, projects, places and things that a Block's memories are about.",
			blockArg),
		tool(c, "list_projects", reads, listProjects, "List a Block's projects: those that its memories are scoped to or about.", blockArg),
		tool(c, "project_context", reads, projectContext, "Get what is known of one project, to start work on it.",
			mcp.WithString("project", mcp.Required()), blockArg),
	}
}

func link(ctx context.Context, c *client.Client, req wire.LinkRequest) (string, error) {
	_, err := client.Call(ctx, c, api.Link, req)
	return "Linked.", err
}

func unlink(ctx context.Context, c *client.Client, req wire.LinkRequest) (string, error) {
	_, err := client.Call(ctx, c, api.Unlink, req)
	return "Unlinked.", err
}

func graph(ctx context.Context, c *client.Client, req wire.GraphRequest) (string, error) {
	found, err := client.Call(ctx, c, api.Graph, req)
	names := map[memory.ID]string{}
	var memories []wire.Node
	for _, node := range found.Nodes {
		if names[node.ID] = node.Text; node.Kind == memory.MemoryKind {
			names[node.ID], memories = "["+node.ID.Short()+"]", append(memories, node)
		}
	}
	return paragraphs(
		listing("Links:", "Nothing is linked to it.", found.Links, func(l memory.Link) string {
			return names[l.From] + " -" + cmp.Or(l.Label, string(l.Type)) + "-> " + names[l.To]
		}),
		listing("Memories:", "", memories, func(n wire.Node) string {
			return fmt.Sprintf("[%s %s] %s", n.ID.Short(), n.State, brief(n.Text))
		}),
	), err
}

func listEntities(ctx context.Context, c *client.Client, req wire.BlockRequest) (string, error) {
	list, err := client.Call(ctx, c, api.Entities, req)
	return listing("Entities, with how many memories are about each:",
		"There are no entities yet.", list.Entities, func(e wire.EntityInfo) string {
			return fmt.Sprintf("%s (%s): %d", strings.Join(append([]string{e.Name}, e.Aliases...), " / "),
				cmp.Or(e.Type, "thing"), e.Memories)
		}), err
}

func listProjects(ctx context.Context, c *client.Client, req wire.BlockRequest) (string, error) {
	list, err := client.Call(ctx, c, api.Projects, req)
	return listing("Projects, with their number of memories:",
		"There are no projects yet.", list.Projects, func(p wire.ProjectInfo) string {
			return fmt.Sprintf("%s: %d", p.Name, p.Memories)
		}), err
}

func projectContext(ctx context.Context, c *client.Client, req wire.ProjectRequest) (string, error) {
	project, err := client.Call(ctx, c, api.Project, req)
	if err != nil {
		return "", err
	}
	said, err := client.Call(ctx, c, api.Recall, wire.RecallRequest{
		Query: project.Name, Blocks: []string{project.Block}, Only: "messages", SkipCore: true, ContextOnly: true,
	})
	return paragraphs(listing("Memories of "+project.Name+", the most important first:", "", project.Memories, memoryLine),
		said.Context), err
}
