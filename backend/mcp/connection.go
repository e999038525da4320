package mcp

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/client"
	"cairn/backend/service"
)

const (
	rootsWait        = 3 * time.Second
	maxRootsAttempts = 3
	callWait         = 3 * time.Minute
)

// A connection is the state of one client. It lives in the bridge and travels with each call, so it
// outlasts a restart of the service. Only the one tool worker touches it.
type connection struct {
	server  *server.MCPServer
	service *client.Client
	name    string
	// using is the id of the Block that use_block chose.
	using string
	roots []string
	// rootsAttempts is above 0 while the client's roots have to be asked for.
	rootsAttempts atomic.Int32
}

// caller says who is calling, and from which project: by the client's roots, or else the folder that it started the bridge in.
func (c *connection) caller(ctx context.Context) service.Caller {
	caller := service.Caller{Client: c.name, Using: c.using}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		caller.Client = cmp.Or(c.name, session.GetClientInfo().Name)
		if session.GetClientCapabilities().Roots != nil && c.rootsAttempts.Load() > 0 {
			c.askForRoots(ctx)
		}
	}
	if caller.Folders = c.roots; len(c.roots) == 0 {
		working, _ := os.Getwd() // a folder that is gone has no rule
		caller.Folders = []string{cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), working)}
	}
	return caller
}

func (c *connection) askForRoots(ctx context.Context) {
	// Cleared first, so that a change announced while the question is out is not lost.
	left := c.rootsAttempts.Swap(0) - 1
	ctx, cancel := context.WithTimeout(ctx, rootsWait)
	defer cancel()
	answer, err := c.server.RequestRoots(ctx, mcp.ListRootsRequest{})
	if err != nil {
		c.rootsAttempts.CompareAndSwap(0, left)
		return
	}
	c.roots = nil
	for _, root := range answer.Roots {
		if folder := folderOf(root.URI); folder != "" {
			c.roots = append(c.roots, folder)
		}
	}
}

// folderOf returns the path of a file URI. Some clients give a bare path, or leave a URI unescaped.
func folderOf(uri string) string {
	path, isURI := strings.CutPrefix(uri, "file://")
	if isURI {
		if unescaped, err := url.PathUnescape(path); err == nil {
			path = unescaped
		}
		path = filepath.FromSlash(strings.TrimPrefix(path, "localhost"))
		if path != "" && filepath.VolumeName(path[1:]) != "" {
			path = path[1:]
		}
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return path
}
