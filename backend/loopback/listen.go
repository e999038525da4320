package loopback

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/netutil"

	"cairn/backend/memory"
	"cairn/backend/socket"
)

// Limits of each port.
const (
	// maxConnections is for each address. More wait for one to close.
	maxConnections = 1024
	maxHeaderBytes = 256 << 10
	headerWait     = 10 * time.Second
	// transferWait is how long a request may take to arrive, and a reader to take a part of an answer.
	transferWait   = time.Minute
	connectionIdle = 2 * time.Minute
	// closeWait lets short calls finish when a port is closed.
	closeWait = 200 * time.Millisecond
)

// windowsAddressInUse is WSAEADDRINUSE, which package syscall does not take for EADDRINUSE.
const windowsAddressInUse = syscall.Errno(10048)

// A door answers the requests that pass the guard.
type door interface {
	http.Handler
	// endSessions also ends their streams.
	endSessions()
}

// A port is one number, served on both loopback addresses.
type port struct {
	number    int
	door      door
	server    *http.Server
	listeners []net.Listener
}

func listen(name string, number int, d door) (*port, error) {
	listeners, err := bind(number)
	// A number that is free on one address may not be on the other.
	for tries := 0; number == 0 && inUse(err) && tries < 10; tries++ {
		listeners, err = bind(number)
	}
	switch {
	case inUse(err):
		return nil, memory.Errorf(memory.Unavailable, "Port %d is taken by another program.", number).
			WithHint("Stop that program, or choose another port (`cairn %s on --port NUMBER`).", name)
	case err != nil:
		return nil, memory.Errorf(memory.Unavailable, "Port %d cannot be opened: %w.", number, err).
			WithHint("Choose another, above 1023 (`cairn %s on --port NUMBER`).", name)
	}
	p := &port{number: listeners[0].Addr().(*net.TCPAddr).Port, door: d, listeners: listeners}
	p.server = &http.Server{
		Handler:        guard(p.number, d),
		ConnContext:    func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) },
		MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: headerWait, ReadTimeout: transferWait, IdleTimeout: connectionIdle,
		// Anyone on the machine could fill the log.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	for _, l := range listeners {
		go func() { _ = p.server.Serve(listener{netutil.LimitListener(l, maxConnections)}) }() // it ends when the port is closed
	}
	return p, nil
}

// bind takes IPv6's address too where there is one: "localhost" may mean either, and must not lead to someone else.
func bind(number int) ([]net.Listener, error) {
	v4, err := listenOn("tcp4", "127.0.0.1:"+strconv.Itoa(number))
	if err != nil {
		return nil, err
	}
	v6, err := listenOn("tcp6", "[::1]:"+strconv.Itoa(v4.Addr().(*net.TCPAddr).Port))
	switch {
	case err == nil:
		return []net.Listener{v4, v6}, nil
	case inUse(err):
		return nil, errors.Join(err, v4.Close())
	default:
		return []net.Listener{v4}, nil
	}
}

func listenOn(network, address string) (net.Listener, error) {
	if inherited := socket.Inherited(address); inherited != nil {
		return inherited, nil
	}
	return net.Listen(network, address)
}

func inUse(err error) bool {
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse)
}

// close does nothing to a nil port.
func (p *port) close() {
	if p == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	_ = p.server.Shutdown(ctx)
	_ = p.server.Close()
	// The server does not know of one that it has not begun to serve.
	for _, l := range p.listeners {
		_ = l.Close()
	}
	p.door.endSessions()
}

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &conn{Conn: accepted}, nil
}

// connKey finds a request's conn in its context.
type connKey struct{}

type conn struct {
	net.Conn

	// identify is done once, by the door that cares whose connection it is.
	identify sync.Once
	refusal  error
}

// Write gives up on a reader that has stalled, however long its stream has been open.
func (c *conn) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(transferWait)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
