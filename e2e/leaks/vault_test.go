package leaks

import (
	"context"
	"log/slog"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/client"
	"cairn/backend/core"
	"cairn/backend/core/session"
	"cairn/backend/home"
	"cairn/backend/loopback"
	"cairn/backend/server"
	"cairn/backend/socket"
	"cairn/backend/wire"
)

// A vault is the real service behind a real socket and ports. It is put together here, and not by the daemon, to give it a clock.
type vault struct {
	ctx      context.Context
	test     *testing.T
	keeper   *session.Manager[*app.App]
	owner    *client.Client
	patterns []string
	ahead    atomic.Int64
}

func newVault(t *testing.T, rt *rapid.T) *vault {
	dir, log := home.Dir(t.TempDir()), slog.New(slog.DiscardHandler)
	v := &vault{ctx: rt.Context(), test: t, owner: client.New(dir, "")}
	ports := loopback.New(dir, log)
	var err error
	v.keeper, err = app.Open(t.Context(), core.Options{
		Home: dir, Models: t.TempDir(), Offline: true, Curator: "rules", Clock: v.now, Ports: ports,
	})
	check(rt, err)
	listener, err := socket.Listen(dir)
	check(rt, err)
	routes := server.NewServer(v.keeper, log, func(api.StopRequest) { t.Error("a client stopped the service") })
	v.patterns = routes.Patterns()
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	ports.Open()
	rt.Cleanup(func() {
		ports.Close()
		v.owner.Close()
		_ = server.Close()
		_ = v.keeper.Close()
	})
	return v
}

func (v *vault) now() time.Time { return time.Now().Add(time.Duration(v.ahead.Load())) }

func check(rt *rapid.T, err error) {
	rt.Helper()
	if err != nil {
		rt.Fatal(err)
	}
}

// try calls a route as the owner, and reports whether that succeeded. A history may ask for what cannot be done.
func try[Req, Res any](w *world, route api.Route[Req, Res], req Req) (Res, bool) {
	res, err := client.Call(w.ctx, w.owner, route, req)
	return res, err == nil
}

func must[Req, Res any](w *world, route api.Route[Req, Res], req Req) Res {
	w.t.Helper()
	res, err := client.Call(w.ctx, w.owner, route, req)
	check(w.t, err)
	return res
}

func ref[T ~string](name T) wire.Target { return wire.Target{Ref: string(name)} }
