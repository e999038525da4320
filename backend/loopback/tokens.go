package loopback

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/core/session"
	"cairn/backend/mcp"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	mcpPath     = "/mcp"
	ssePath     = "/sse"
	ssePostPath = "/sse/messages"
)

// maxOpenOfToken bounds the calls and streams that one client has open.
const maxOpenOfToken = 256

// A tokenDoor serves MCP and the REST API to clients that have a token. There is no token for the owner.
type tokenDoor struct {
	*http.ServeMux
	service  *client.Client
	sessions *mcp.Sessions

	mu sync.Mutex
	// open has the requests under way, by the digest of their token.
	open map[string]map[*bearer]bool
}

// A bearer is the sender of one request.
type bearer struct {
	digest string
	// client is empty while the vault is locked.
	client string
	hangUp context.CancelFunc
}

type bearerKey struct{}

func bearerOf(r *http.Request) *bearer { return r.Context().Value(bearerKey{}).(*bearer) }

func newTokenDoor(as *client.Client) *tokenDoor {
	d := &tokenDoor{ServeMux: http.NewServeMux(), service: as, sessions: mcp.NewSessions(as), open: map[string]map[*bearer]bool{}}
	inner := http.NewServeMux()
	streamable := func(w http.ResponseWriter, r *http.Request) { d.sessions.ServeStreamable(w, r, d.peer(r)) }
	inner.HandleFunc(mcpPath, streamable)
	inner.HandleFunc(mcpPath+"/{$}", streamable)
	inner.HandleFunc("GET "+ssePath, func(w http.ResponseWriter, r *http.Request) { d.sessions.ServeSSE(w, r, d.peer(r), ssePostPath) })
	inner.HandleFunc("POST "+ssePostPath, func(w http.ResponseWriter, r *http.Request) { d.sessions.ServeSSEPost(w, r, bearerOf(r).digest) })
	inner.Handle("/v1/", rest(as))

	checked := d.withToken(withWholeBody(inner))
	for _, path := range []string{mcpPath, mcpPath + "/{$}", "GET " + ssePath, "POST " + ssePostPath, "/v1/"} {
		d.Handle(path, checked)
	}
	d.HandleFunc("GET "+docsPath, serveDocs)
	d.HandleFunc("GET "+openAPIPath, serveOpenAPI)
	d.Handle("GET /{$}", http.RedirectHandler(docsPath, http.StatusFound))
	d.HandleFunc("/", noSuchRoute)
	return d
}

func noSuchRoute(w http.ResponseWriter, r *http.Request) {
	refuse(w, r, memory.Errorf(memory.NotFound, "The port has no such route.").
		WithHint("Check the method and path against http://%s%s.", r.Host, docsPath))
}

func (d *tokenDoor) peer(r *http.Request) mcp.Peer {
	digest := bearerOf(r).digest
	return mcp.Peer{Key: digest, Identify: func(ctx context.Context) (string, error) { return d.identify(ctx, digest) }}
}

func (d *tokenDoor) identify(ctx context.Context, digest string) (string, error) {
	holder, err := client.Call(ctx, d.service, api.CheckToken, wire.CheckTokenRequest{Digest: digest})
	// The check is made as the owner, and its refusal is read by a client.
	return holder.Client, session.WordedFor(wire.Caller{}, err)
}

func (d *tokenDoor) withToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") || secret == "" {
			unauthorised(w, r, memory.Errorf(memory.Denied, "The request has no token.").
				WithHint("Send the header `Authorization: Bearer TOKEN`. The user makes one with `cairn token create CLIENT`."))
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		b := &bearer{digest: memory.TokenDigest(secret), hangUp: cancel}
		// Before the check, so that a revocation cannot fall between the two.
		if !d.enter(b) {
			refuseWith(w, r, http.StatusTooManyRequests,
				memory.Errorf(memory.Unavailable, "A client can have %d calls and streams open.", maxOpenOfToken).
					WithHint("Wait for some to end."))
			return
		}
		defer d.leave(b)
		var err error
		b.client, err = d.identify(r.Context(), b.digest)
		switch code := memory.CodeOf(err); {
		case code == memory.Denied:
			d.sessions.HangUp(b.digest)
			unauthorised(w, r, err)
		// A locked vault cannot check a token. An MCP client may connect all the same, so that its model is told to ask
		// the user to unlock: each of its calls checks the token again.
		case err == nil, code == memory.Locked && isMCP(r):
			next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, bearerKey{}, b)))
		default:
			refuse(w, r, err)
		}
	})
}

func unauthorised(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="Cairn"`)
	refuseWith(w, r, http.StatusUnauthorized, err)
}

func (d *tokenDoor) enter(b *bearer) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.open[b.digest]) >= maxOpenOfToken {
		return false
	}
	if d.open[b.digest] == nil {
		d.open[b.digest] = map[*bearer]bool{}
	}
	d.open[b.digest][b] = true
	return true
}

func (d *tokenDoor) leave(b *bearer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if delete(d.open[b.digest], b); len(d.open[b.digest]) == 0 {
		delete(d.open, b.digest)
	}
}

func (d *tokenDoor) hangUp(digest string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for b := range d.open[digest] {
		b.hangUp()
	}
	d.sessions.HangUp(digest)
}

func (d *tokenDoor) endSessions() { d.sessions.Close() }
