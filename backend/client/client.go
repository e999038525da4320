// Package client calls the vault's owner over its socket, and starts one when there is none.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"reflect"
	"strings"

	"cairn/backend/api"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Host stands for the socket in URLs.
const Host = "cairn"

// A Client is a connection to whichever process owns a vault. It is safe for concurrent use.
type Client struct {
	home      home.Dir
	caller    wire.Caller
	transport *http.Transport
}

// New returns a client that acts as the owner. A call that finds nobody serving runs `binary serve`
// in the background; with no binary it fails with ErrNotRunning instead. An idle client starts nothing.
func New(dir home.Dir, binary string) *Client {
	connector := &connector{home: dir, binary: binary}
	return &Client{home: dir, caller: wire.Owner(), transport: &http.Transport{
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return connector.connect(ctx) },
		DisableCompression: true, MaxIdleConnsPerHost: 4, WriteBufferSize: 32 << 10, ReadBufferSize: 32 << 10,
	}}
}

// As returns a client that shares c's connections and acts as caller.
func (c *Client) As(caller wire.Caller) *Client {
	other := *c
	other.caller = caller
	return &other
}

// Close closes the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// RoundTrip implements http.RoundTripper: it sends any request to the service, as c's caller.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	marked := *request
	marked.Header = request.Header.Clone()
	api.SetCaller(marked.Header, c.caller)
	if wire.IsUnattended(request.Context()) {
		marked.Header.Set(api.UnattendedHeader, "true")
	}
	return c.transport.RoundTrip(&marked)
}

// Call runs a use case. If the service ends under it, the call is made once more if its route says that this is harmless.
func Call[Req, Res any](ctx context.Context, c *Client, route api.Route[Req, Res], req Req) (Res, error) {
	var res Res
	target, err := locate(route.Path, req)
	if err != nil {
		return res, err
	}
	var body []byte
	if route.HasBody() {
		if body, err = json.Marshal(req); err != nil {
			return res, memory.Errorf(memory.Invalid, "The request cannot be sent: %w.", err).WithHint("Check its numbers and dates.")
		}
	}
	err = c.send(ctx, route.Method, target, bytes.NewReader(body), &res)
	if !errors.Is(err, errInterrupted) {
		return res, err
	}
	c.Close()
	if !route.Repeatable() {
		return res, err
	}
	return res, c.repeatable(c.send(ctx, route.Method, target, bytes.NewReader(body), &res))
}

const checkFirst = "It may or may not have been done, so check before you repeat it."

var errInterrupted = errors.New("the service ended during the call")

// repeatable tells the user that an interrupted call needs no checking.
func (c *Client) repeatable(err error) error {
	if !errors.Is(err, errInterrupted) {
		return err
	}
	return c.unanswered("It may or may not have been done, and is safe to repeat.")
}

func (c *Client) unanswered(advice string) error {
	return memory.Errorf(memory.Unavailable, "There was no answer: %w.", errInterrupted).
		WithHint("%s If it goes on, see %s.", advice, c.home.Log())
}

func (c *Client) send(ctx context.Context, method, target string, body io.Reader, into any) error {
	return c.exchange(ctx, method, target, body, func(response *http.Response) error { return decode(response, into) })
}

func (c *Client) exchange(ctx context.Context, method, target string, body io.Reader, receive func(*http.Response) error) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+Host+target, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		err = receive(response)
	}
	if _, known := errors.AsType[*memory.Error](err); err == nil || known {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return c.unanswered(checkFirst)
}

func decode(response *http.Response, into any) error {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return json.Unmarshal(body, into)
	}
	failure := &memory.Error{}
	if json.Unmarshal(body, failure) != nil || failure.Message == "" {
		return memory.Errorf(memory.Invalid, "The service refused the request: %s.", response.Status).
			WithHint("Check that it is within Cairn's limits.")
	}
	return failure
}

// locate fills in a route's path and query from the tags of the request's fields.
func locate(path string, req any) (string, error) {
	query := url.Values{}
	value := reflect.ValueOf(req)
	for _, field := range reflect.VisibleFields(value.Type()) {
		given := value.FieldByIndex(field.Index)
		if name := field.Tag.Get("query"); name != "" && !given.IsZero() {
			query.Set(name, fmt.Sprint(given))
		}
		if name := field.Tag.Get("path"); name != "" {
			if strings.Trim(given.String(), ". \t\n") == "" {
				return "", memory.Errorf(memory.Invalid, "No name or id was given.").WithHint("Say which one you mean.")
			}
			path = strings.Replace(path, "{"+name+"}", url.PathEscape(given.String()), 1)
		}
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return path, nil
}

// Proxy passes each request on to the service, as whoever service sends it as.
func Proxy(service http.RoundTripper) http.Handler {
	return &httputil.ReverseProxy{
		Transport: service,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = "http", Host, Host
		},
		// It would only report answers that nobody waits for any more, as the window does not at each keystroke.
		ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if _, known := errors.AsType[*memory.Error](err); !known {
				hint := checkFirst
				if r.Method == http.MethodGet {
					hint = "Try again."
				}
				err = memory.Errorf(memory.Unavailable, "The service did not answer.").WithHint("%s", hint)
			}
			api.WriteError(w, err)
		},
	}
}
