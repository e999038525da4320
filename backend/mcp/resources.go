package mcp

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	scheme    = "cairn://"
	blocksURI = scheme + "blocks/"
	plainText = "text/plain"
)

// addResources lists the active Block's by a fixed address, so that listing them neither starts the service nor names a Block.
func (c *connection) addResources() {
	for _, r := range []struct {
		name, description string
		read              func(context.Context, *client.Client, blockArgs) (string, error)
	}{
		{"core", "The short entries that are in every context", listCore},
		{"summary", "The rolling digest of what is known", blockSummary},
	} {
		handle := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			text, err := answer(ctx, c, r.read, blockArgs{blockOf(request.Params.URI)})
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: plainText, Text: text}}, err
		}
		c.server.AddResource(mcp.NewResource(scheme+r.name, r.name,
			mcp.WithResourceDescription(r.description+", of the active Block"), mcp.WithMIMEType(plainText)), handle)
		c.server.AddResourceTemplate(mcp.NewResourceTemplate(blocksURI+"{block}/"+r.name, "block-"+r.name,
			mcp.WithTemplateDescription(r.description+", of one Block"), mcp.WithTemplateMIMEType(plainText)), handle)
	}
}

func blockOf(uri string) string {
	rest, named := strings.CutPrefix(uri, blocksURI)
	if !named {
		return ""
	}
	name, err := url.PathUnescape(path.Dir(rest))
	if err != nil {
		return path.Dir(rest)
	}
	return name
}

func blockSummary(ctx context.Context, c *client.Client, args blockArgs) (string, error) {
	block, err := client.Call(ctx, c, api.ConnectionBlock, wire.ConnectionBlockRequest{Block: args.Block, Summary: true})
	return cmp.Or(recall.Verbatim(block.Summary), block.Block+" has no summary yet."), err
}
