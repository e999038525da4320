package api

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

	"cairn/backend/memory"
	"cairn/backend/service"
	"cairn/backend/tracing"
	"cairn/backend/version"
)

// Hello is the answer to a handshake.
type Hello struct {
	PID     int             `json:"pid"`
	Version version.Version `json:"version"`
}

// A StopRequest asks the owner to give up the vault.
type StopRequest struct {
	// Upgrade says that a newer binary is about to take over.
	Upgrade bool `json:"upgrade,omitempty"`
}

// A Server serves one vault, locked or not.
type Server struct {
	keeper *service.Keeper
	log    *slog.Logger
	mux    *listingMux
	huma   huma.API
}

// lastWords is how long a stream that a lock cuts short has to tell its caller so.
const lastWords = 5 * time.Second

type callerKey struct{}

var boundedJSON = huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(body []byte, into any) error {
	if err := memory.CheckValues(body); err != nil {
		return err
	}
	return huma.DefaultJSONFormat.Unmarshal(body, into)
}}

var configureHuma = sync.OnceFunc(func() {
	huma.NewError = requestFailure
	huma.DefaultArrayNullable = false
})

// NewServer returns the handler for a socket that only the owner's account can reach. It calls stop when asked to.
func NewServer(keeper *service.Keeper, log *slog.Logger, stop func(StopRequest)) *Server {
	configureHuma()
	config := huma.DefaultConfig("Cairn", "1")
	config.CreateHooks, config.OpenAPIPath, config.DocsPath, config.SchemasPath = nil, "", "", ""
	config.Formats = map[string]huma.Format{"application/json": boundedJSON, "json": boundedJSON}
	s := &Server{keeper: keeper, log: log, mux: &listingMux{ServeMux: http.NewServeMux()}}
	s.huma = humago.New(s.mux, config)
	for _, r := range routes {
		r.register(s)
	}
	s.mux.HandleFunc("GET "+EventsPath, s.opened(streamEvents))
	s.mux.HandleFunc("GET "+ContextPath, s.opened(streamContext))
	s.mux.HandleFunc("POST "+IngestPath, s.opened(ingest))
	s.mux.HandleFunc("POST "+ExportPath, s.opened(export))
	s.mux.HandleFunc("POST "+ImportPath, s.opened(importBundle))
	s.mux.HandleFunc("GET "+HelloPath, func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, Hello{os.Getpid(), version.Current()})
	})
	s.mux.HandleFunc("POST "+StopPath, func(w http.ResponseWriter, r *http.Request) {
		if !callerOf(r.Header).IsOwner() {
			WriteError(w, memory.Errorf(memory.Denied, "Only the vault's owner may stop the service.").WithHint("Ask the user to run `cairn stop`."))
			return
		}
		writeJSON(w, http.StatusOK, Hello{os.Getpid(), version.Current()})
		stop(StopRequest{Upgrade: r.URL.Query().Has("upgrade")})
	})
	s.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		WriteError(w, memory.Errorf(memory.NotFound, "The service has no such route.").WithHint("Check the method and path against `cairn openapi`."))
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := context.WithValue(tracing.Continue(r.Context(), r.Header), callerKey{}, callerOf(r.Header))
	if r.Header.Get(UnattendedHeader) != "" {
		ctx = service.Unattended(ctx)
	}
	s.mux.ServeHTTP(w, r.WithContext(ctx))
}

// opened serves a route that streams, and answers with the error that handle returns. A lock ends
// the request's context, and any read or write that is waiting for the caller.
func (s *Server) opened(handle func(*service.Service, http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		// So that a refusal reaches a caller that is still sending.
		_ = control.EnableFullDuplex()
		// net/http panics if it reuses such a connection, and the request was not read to its end.
		w.Header().Set("Connection", "close")
		use := s.keeper.Use
		if r.Method == get {
			use = s.keeper.Observe // or one listener would keep the vault from ever being idle
		}
		err := use(r.Context(), func(ctx context.Context, svc *service.Service) error {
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
			return handle(svc, w, r.WithContext(ctx))
		})
		if err != nil {
			endWithError(w, s.keeper.Explain(callerOf(r.Header), err))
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

func (r Route[Req, Res]) register(s *Server) {
	op := huma.Operation{OperationID: r.ID, Method: r.Method, Path: r.Path, MaxBodyBytes: memory.MaxRequestBytes, BodyReadTimeout: -1}
	serve := func(ctx context.Context, req *Req) (*response[Res], error) {
		caller, _ := ctx.Value(callerKey{}).(service.Caller)
		res, err := r.use(s.keeper, ctx, caller, *req)
		if err == nil {
			return &response[Res]{res}, nil
		}
		err = s.keeper.Explain(caller, err)
		if code := memory.CodeOf(err); ctx.Err() == nil && (code == memory.Internal || code == memory.Damaged) {
			s.log.Error("request failed", "route", r.ID, "error", err)
		}
		return nil, FailureOf(err)
	}
	orEmpty := func(body *Req) *Req {
		if body == nil {
			return new(Req)
		}
		return body
	}
	switch {
	case !r.HasBody():
		huma.Register(s.huma, op, serve)
	case strings.Contains(r.Path, "{ref}"):
		huma.Register(s.huma, op, func(ctx context.Context, in *withRefAndBody[Req]) (*response[Res], error) {
			req := orEmpty(in.Body)
			any(req).(interface{ SetRef(string) }).SetRef(in.Ref)
			return serve(ctx, req)
		})
	default:
		huma.Register(s.huma, op, func(ctx context.Context, in *withBody[Req]) (*response[Res], error) {
			return serve(ctx, orEmpty(in.Body))
		})
	}
}
