package llm

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"

	"cairn/backend/memory"
)

const (
	maxReplyBytes = 1 << 20
	endpointHint  = "Check the endpoint's address, model and key, and that its server is running."
)

// endpointTimeout allows for a local server that has to load its model first. Tests shorten it.
var endpointTimeout = 5 * time.Minute

var errRedirected = errors.New("redirected")

// An Endpoint is a model behind an OpenAI-compatible API. It is safe for concurrent use.
type Endpoint struct {
	url        *url.URL
	model, key string
	client     *http.Client

	mu sync.Mutex
	// dialect is the last one that the server accepted.
	dialect dialect
}

// NewEndpoint checks its arguments and sends nothing. baseURL is what comes before /chat/completions; key may be empty.
func NewEndpoint(baseURL, model, key string) (*Endpoint, error) {
	address, err := url.Parse(strings.TrimSpace(baseURL))
	model, key = strings.TrimSpace(model), strings.TrimSpace(key)
	switch {
	case err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https"):
		return nil, invalidEndpoint("The endpoint's address is not a URL.", "Give one like http://localhost:11434/v1.")
	case address.User != nil:
		return nil, invalidEndpoint("The endpoint's address holds a password.", "Give the key separately.")
	case address.Scheme == "http" && !isNearby(address.Hostname()):
		return nil, invalidEndpoint("Plain http would show your memories to the network.",
			"Use https, localhost, or a private address such as 192.168.1.20.")
	case model == "":
		return nil, invalidEndpoint("The endpoint needs a model.", "Give the name by which its server knows the model.")
	case strings.ContainsFunc(key, unicode.IsControl):
		return nil, invalidEndpoint("The endpoint's key holds a control character.", "Copy it again.")
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions") + "/chat/completions"
	return &Endpoint{url: address, model: model, key: key, client: clientFor(address)}, nil
}

func invalidEndpoint(message, hint string) error {
	return memory.Errorf(memory.Invalid, "%s", message).WithHint("%s", hint)
}

// isNearby trusts no name but localhost, since a name can come to mean another address.
func isNearby(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && (ip.IsLoopback() || ip.IsPrivate())
}

func clientFor(address *url.URL) *http.Client {
	const connectTimeout = 15 * time.Second
	transport := &http.Transport{
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		IdleConnTimeout:     30 * time.Second,
	}
	if address.Scheme == "https" { // a proxy could read plain http
		transport.Proxy = http.ProxyFromEnvironment
	}
	return &http.Client{
		Transport: transport,
		Timeout:   endpointTimeout,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.URL.Scheme != address.Scheme || next.URL.Host != address.Host || len(via) > 3 {
				return errRedirected
			}
			return nil
		},
	}
}

// Name is the model and the host that serves it.
func (e *Endpoint) Name() string { return e.model + " at " + e.url.Host }

// Complete returns the reply as the server gave it, which may not keep to r.Schema.
func (e *Endpoint) Complete(ctx context.Context, r Request) (string, error) {
	e.mu.Lock()
	dialect := e.dialect
	e.mu.Unlock()
	for {
		status, body, err := e.post(ctx, dialect.body(e.model, r))
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case err != nil:
			return "", e.failed(whyUnreachable(err))
		case len(body) > maxReplyBytes:
			return "", e.failed("sent too long a reply")
		case status == http.StatusOK:
			return e.accept(dialect, body)
		case !dialect.adapt(r, status, string(body)):
			return "", e.refused(status)
		}
	}
}

func (e *Endpoint) post(ctx context.Context, payload any) (status int, body []byte, err error) {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "cairn")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	response, err := e.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	return response.StatusCode, body, err
}

func (e *Endpoint) accept(worked dialect, body []byte) (string, error) {
	var reply struct {
		Choices []struct{ Message struct{ Content string } }
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return "", e.failed("did not answer with a chat completion")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.dialect = worked
	return reply.Choices[0].Message.Content, nil
}

// whyUnreachable uses words of its own, since an error can quote what the server sent, and that can echo the request.
func whyUnreachable(err error) string {
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return "did not answer in time"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "has a certificate that this computer does not trust"
	}
	if errors.Is(err, errRedirected) {
		return "redirects elsewhere, and Cairn does not follow"
	}
	return "cannot be reached, or broke off"
}

func (e *Endpoint) failed(why string) error {
	return memory.Errorf(memory.Unavailable, "The endpoint %s %s.", e.url.Host, why).WithHint(endpointHint)
}

func (e *Endpoint) refused(status int) error {
	code := memory.Unavailable
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		code = memory.Denied
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		// It is this request that is refused, so waiting would not help.
		code = memory.Invalid
	}
	return memory.Errorf(code, "The endpoint %s answered %d %s.", e.url.Host, status, http.StatusText(status)).WithHint(endpointHint)
}

// Agrees goes by the first word of the reply.
func (e *Endpoint) Agrees(ctx context.Context, r Request) (float64, error) {
	reply, err := e.Complete(ctx, r)
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(reply)), "yes") {
		return 1, err
	}
	return 0, err
}
