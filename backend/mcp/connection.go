package mcp

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"cairn/backend/client"
	"cairn/backend/wire"
)

const (
	rootsWait        = 3 * time.Second
	maxRootsAttempts = 3
	callWait         = 3 * time.Minute
)

// A connection is the state of one client. It travels with each call, so in a bridge it outlasts a restart of the service.
type connection struct {
	server  *server.MCPServer
	service *client.Client
	opts    Options

	// turn is held for the whole of a call, and guards using and roots.
	turn sync.Mutex
	// using is the id of the Block that use_block chose.
	using string
	roots []string
	// rootsAttempts is above 0 while the client's roots have to be asked for.
	rootsAttempts atomic.Int32
}

func connectionOn(s *server.MCPServer, service *client.Client, opts Options) *connection {
	c := &connection{server: s, service: service, opts: opts}
	c.rootsAttempts.Store(maxRootsAttempts)
	s.AddNotificationHandler(mcp.MethodNotificationRootsListChanged, func(context.Context, mcp.JSONRPCNotification) {
		c.rootsAttempts.Store(maxRootsAttempts)
	})
	return c
}

// call runs one request of the client's, with the service as that client may use it. Calls take turns.
func (c *connection) call(ctx context.Context, do func(context.Context, *client.Client) error) error {
	c.turn.Lock()
	defer c.turn.Unlock()
	ctx, cancel := context.WithTimeout(ctx, callWait)
	defer cancel()
	caller, err := c.caller(ctx)
	if err != nil {
		return err
	}
	return do(ctx, c.service.As(caller))
}

// caller says who is calling, and from which project.
func (c *connection) caller(ctx context.Context) (caller wire.Caller, err error) {
	caller = wire.Caller{Client: c.opts.Client, Using: c.using}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		caller.Client = cmp.Or(caller.Client, session.GetClientInfo().Name)
		if session.GetClientCapabilities().Roots != nil && c.rootsAttempts.Load() > 0 {
			c.askForRoots(ctx)
		}
	}
	if caller.Folders = c.roots; len(c.roots) == 0 {
		caller.Folders = c.opts.folders()
	}
	if c.opts.identify != nil {
		caller.Client, err = c.opts.identify(ctx)
	}
	return caller, err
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
