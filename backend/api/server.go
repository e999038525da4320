package api

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"cairn/backend/memory"
	"cairn/backend/service"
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

// A Server serves one Service.
type Server struct {
	service *service.Service
	log     *slog.Logger
	mux     *http.ServeMux
	huma    huma.API
}

type callerKey struct{}

var configureHuma = sync.OnceFunc(func() {
	huma.NewError = requestFailure
	huma.DefaultArrayNullable = false
})

// NewServer returns the handler for a socket that only the owner's account can reach. It calls stop when asked to.
func NewServer(svc *service.Service, log *slog.Logger, stop func(StopRequest)) *Server {
	configureHuma()
	config := huma.DefaultConfig("Cairn", "1")
	config.CreateHooks, config.OpenAPIPath, config.DocsPath, config.SchemasPath = nil, "", "", ""
	s := &Server{service: svc, log: log, mux: http.NewServeMux()}
	s.huma = humago.New(s.mux, config)
	for _, r := range routes {
		r.register(s)
	}
	s.mux.HandleFunc("POST "+IngestPath, s.ingest)
	for path, stream := range map[string]func(*service.Service, http.ResponseWriter, *http.Request) error{EventsPath: streamEvents, ContextPath: streamContext} {
		s.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			if err := stream(s.service, w, r); err != nil {
				WriteError(w, err)
			}
		})
	}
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
	s.mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, callerOf(r.Header))))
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
		res, err := r.use(s.service, ctx, caller, *req)
		if err == nil {
			return &response[Res]{res}, nil
		}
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
