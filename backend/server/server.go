// Package server serves the routes of package api from an open vault.
package server

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/core/session"
	"cairn/backend/memory"
	"cairn/backend/tracing"
	"cairn/backend/version"
	"cairn/backend/wire"
)

// A Server serves one vault, locked or not.
type Server struct {
	manager *manager
	log     *slog.Logger
	mux     *listingMux
	huma    huma.API
}

// lastWords is how long a stream that a lock cuts short has to tell its caller so.
const lastWords = 5 * time.Second

type (
	callerKey struct{}
	// offerKey holds a function that tells the caller how to undo the call.
	offerKey struct{}
)

var boundedJSON = huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(body []byte, into any) error {
	if err := memory.CheckValues(body); err != nil {
		return err
	}
	return huma.DefaultJSONFormat.Unmarshal(body, into)
}}

var configureHuma = sync.OnceFunc(func() {
	huma.NewError = api.RequestFailure
	huma.DefaultArrayNullable = false
})

// NewServer returns the handler for a socket that only the owner's account can reach. It calls stop when asked to.
func NewServer(manager *manager, log *slog.Logger, stop func(api.StopRequest)) *Server {
	configureHuma()
	config := huma.DefaultConfig("Cairn", "1")
	config.CreateHooks, config.OpenAPIPath, config.DocsPath, config.SchemasPath = nil, "", "", ""
	config.Formats = map[string]huma.Format{"application/json": boundedJSON, "json": boundedJSON}
	s := &Server{manager: manager, log: log, mux: &listingMux{ServeMux: http.NewServeMux()}}
	s.huma = humago.New(s.mux, config)
	s.bindRoutes()
	s.mux.HandleFunc("GET "+api.EventsPath, s.opened(streamEvents))
	s.mux.HandleFunc("GET "+api.ContextPath, s.opened(streamContext))
	s.mux.HandleFunc("POST "+api.IngestPath, s.opened(ingest))
	s.mux.HandleFunc("POST "+api.ExportPath, s.opened(export))
	s.mux.HandleFunc("POST "+api.ImportPath, s.opened(importBundle))
	s.mux.HandleFunc("GET "+api.HelloPath, func(w http.ResponseWriter, _ *http.Request) {
		api.WriteJSON(w, http.StatusOK, api.Hello{PID: os.Getpid(), Version: version.Current()})
	})
	s.mux.HandleFunc("POST "+api.StopPath, func(w http.ResponseWriter, r *http.Request) {
		if !api.CallerOf(r.Header).IsOwner() {
			api.WriteError(w, memory.Errorf(memory.Denied, "Only the vault's owner may stop the service.").
				WithHint("Ask the user to run `cairn stop`."))
			return
		}
		api.WriteJSON(w, http.StatusOK, api.Hello{PID: os.Getpid(), Version: version.Current()})
		stop(api.StopRequest{Upgrade: r.URL.Query().Has("upgrade")})
	})
	s.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		api.WriteError(w, memory.Errorf(memory.NotFound, "The service has no such route.").
			WithHint("Check the method and path against `cairn openapi`."))
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := context.WithValue(tracing.Continue(r.Context(), r.Header), callerKey{}, api.CallerOf(r.Header))
	if r.Header.Get(api.UnattendedHeader) != "" {
		ctx = wire.Unattended(ctx)
	}
	ctx, undoID := core.AsOneAction(ctx)
	offer := func() {
		if id := undoID(); id != "" {
			w.Header().Set(api.UndoHeader, string(id))
		}
	}
	s.mux.ServeHTTP(w, r.WithContext(context.WithValue(ctx, offerKey{}, offer)))
}

// opened serves a route that streams, and answers with the error that handle returns. A lock ends
// the request's context, and any read or write that is waiting for the caller.
func (s *Server) opened(handle func(*app.App, http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		// So that a refusal reaches a caller that is still sending.
		_ = control.EnableFullDuplex()
		// net/http panics if it reuses such a connection, and the request was not read to its end.
		w.Header().Set("Connection", "close")
		use := s.manager.Use
		if r.Method == http.MethodGet {
			use = s.manager.Observe // or one listener would keep the vault from ever being idle
		}
		err := use(r.Context(), func(ctx context.Context, a *app.App) error {
			cut := make(chan struct{})
			spare := context.AfterFunc(ctx, func() {
				defer close(cut)
				_, _ = control.SetReadDeadline(time.Now()), control.SetWriteDeadline(time.Now().Add(lastWords))
			})
			defer func() {
				if !spare() {
					<-cut
				}
			}()
			return handle(a, w, r.WithContext(ctx))
		})
		if err != nil {
			api.EndWithError(w, s.manager.Explain(api.CallerOf(r.Header), err))
		}
	}
}

// OpenAPI returns the document that describes the routes.
func OpenAPI() *huma.OpenAPI { return NewServer(nil, nil, nil).huma.OpenAPI() }

type response[Res any] struct{ Body Res }

type withBody[Req any] struct{ Body *Req }

type withRefAndBody[Req any] struct {
	Ref  string `path:"ref"`
	Body *Req
}

// bind serves a route by a use case of the open vault.
func bind[F, Req, Res any](s *Server, r api.Route[Req, Res], use app.UseCase[F, Req, Res]) {
	serve(s, r, func(m *manager, ctx context.Context, caller wire.Caller, req Req) (res Res, err error) {
		err = m.Use(ctx, func(ctx context.Context, a *app.App) error {
			ctx, end := a.Span(ctx, r.ID)
			res, err = app.Call(ctx, a, use, caller, req)
			end(err)
			return err
		})
		return res, err
	})
}

// bindQuietly is for a route that programs call by themselves, and that so does not put off the idle lock.
func bindQuietly[F, Req, Res any](s *Server, r api.Route[Req, Res], use app.UseCase[F, Req, Res]) {
	serve(s, r, func(m *manager, ctx context.Context, caller wire.Caller, req Req) (res Res, err error) {
		err = m.Observe(ctx, func(ctx context.Context, a *app.App) error {
			res, err = app.Call(ctx, a, use, caller, req)
			return err
		})
		return res, err
	})
}

type manager = session.Manager[*app.App]

// serve takes a use case that runs while the vault is locked too, or that closes it.
func serve[Req, Res any](s *Server, r api.Route[Req, Res], use app.UseCase[*manager, Req, Res]) {
	op := huma.Operation{OperationID: r.ID, Method: r.Method, Path: r.Path, MaxBodyBytes: memory.MaxRequestBytes, BodyReadTimeout: -1}
	handle := func(ctx context.Context, req *Req) (*response[Res], error) {
		caller, _ := ctx.Value(callerKey{}).(wire.Caller)
		res, err := use(s.manager, ctx, caller, *req)
		if err == nil {
			ctx.Value(offerKey{}).(func())()
			return &response[Res]{res}, nil
		}
		err = s.manager.Explain(caller, err)
		if code := memory.CodeOf(err); ctx.Err() == nil && (code == memory.Internal || code == memory.Damaged) {
			s.log.Error("request failed", "route", r.ID, "error", err)
		}
		return nil, api.FailureOf(err)
	}
	orEmpty := func(body *Req) *Req {
		if body == nil {
			return new(Req)
		}
		return body
	}
	switch {
	case !r.HasBody():
		huma.Register(s.huma, op, handle)
	case strings.Contains(r.Path, "{ref}"):
		huma.Register(s.huma, op, func(ctx context.Context, in *withRefAndBody[Req]) (*response[Res], error) {
			req := orEmpty(in.Body)
			any(req).(interface{ SetRef(string) }).SetRef(in.Ref)
			return handle(ctx, req)
		})
	default:
		huma.Register(s.huma, op, func(ctx context.Context, in *withBody[Req]) (*response[Res], error) {
			return handle(ctx, orEmpty(in.Body))
		})
	}
}

// A listingMux remembers what it serves.
type listingMux struct {
	*http.ServeMux
	patterns []string
}

func (m *listingMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.patterns = append(m.patterns, pattern)
	m.ServeMux.HandleFunc(pattern, handler)
}

// Patterns returns the method and path of all that the server answers, whether the OpenAPI document has it or not.
func (s *Server) Patterns() []string { return s.mux.patterns }
