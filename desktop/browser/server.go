package browser

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cairn/backend/memory"
	"cairn/desktop/web"
)

const scriptPath = "/session.js"

//go:embed session.js
var sessionScript []byte

// A Server serves the interface on loopback until it is closed.
type Server struct {
	gate   *gate
	server *http.Server
}

// Serve puts handler, which serves files and acts as the owner, on a port; 0 is any free one.
// Each time that a link is used, renewed is given the next.
func Serve(port int, files fs.FS, handler http.Handler, renewed func(link string)) (*Server, error) {
	page, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return nil, memory.Errorf(memory.Unavailable, "This cairn was built without the interface.").
			WithHint("Build it with `make ui`, which needs Node.js.")
	}
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, memory.Errorf(memory.Unavailable, "The port cannot be opened: %w.", err).
			WithHint("Leave out --port, and a free one is chosen.")
	}
	g := &gate{
		address: listener.Addr().String(), files: withSignIn(page, handler), next: handler,
		token: rand.Text(), sessions: map[digest]bool{},
		isFile: func(path string) bool {
			info, err := fs.Stat(files, strings.TrimPrefix(path, "/"))
			return path == "/" || path == scriptPath || err == nil && !info.IsDir()
		},
	}
	g.spent = func() { renewed(g.link()) }
	s := &Server{g, &http.Server{Handler: g, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}}
	go func() { _ = s.server.Serve(listener) }() // it ends when the server is closed
	return s, nil
}

// withSignIn has the page load the script that signs it in, ahead of its own.
func withSignIn(page []byte, files http.Handler) http.Handler {
	page = bytes.Replace(page, []byte("<script"), []byte(`<script src="`+scriptPath+`"></script><script`), 1)
	fixed := func(kind string, content []byte) http.Handler {
		return web.Confined(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind+"; charset=utf-8")
			_, _ = w.Write(content)
		}))
	}
	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.Handle("/{$}", fixed("text/html", page))
	mux.Handle(scriptPath, fixed("text/javascript", sessionScript))
	return mux
}

// Link returns the address that signs one tab in.
func (s *Server) Link() string { return s.gate.link() }

// Close ends every session, and closes the port.
func (s *Server) Close() { _ = s.server.Close() }
