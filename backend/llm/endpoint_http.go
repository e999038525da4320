package llm

import (
	"bytes"
	"cmp"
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
	"time"

	"cairn/backend/memory"
)

const (
	// maxReplyBytes allows for the scores of a whole train of thought.
	maxReplyBytes = 8 << 20
	// longestEndpointPause bounds the wait within one request. After a longer one, the caller must come back.
	longestEndpointPause = time.Minute
)

// endpointTimeout allows for a local server that has to load its model first. Tests shorten it.
var endpointTimeout = 5 * time.Minute

var errRedirected = errors.New("redirected")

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

// postPatiently sends nothing for as long as a busy server has asked, in this call or an earlier one.
func (e *Endpoint) postPatiently(ctx context.Context, payload any) (status int, body []byte, err error) {
	for range maxPauses + 1 {
		if err := e.awaitQuiet(ctx); err != nil {
			return 0, nil, err
		}
		var header http.Header
		if status, header, body, err = e.post(ctx, payload); err != nil {
			return 0, nil, cmp.Or(ctx.Err(), e.failed(whyUnreachable(err)))
		}
		if len(body) > maxReplyBytes {
			return 0, nil, e.failed("sent too long a reply")
		}
		pause, asked := pauseAsked(status, header)
		if !asked {
			break
		}
		e.mu.Lock()
		e.quietUntil = time.Now().Add(min(pause, time.Hour)) // a mistaken date must not silence it for good
		e.mu.Unlock()
	}
	return status, body, nil
}

func (e *Endpoint) awaitQuiet(ctx context.Context) error {
	e.mu.Lock()
	pause := time.Until(e.quietUntil)
	e.mu.Unlock()
	if pause > longestEndpointPause {
		return memory.Errorf(memory.Unavailable, "The endpoint %s is busy, or its quota is used up.", e.url.Host).
			WithHint("Try again in %s.", pause.Round(time.Second))
	}
	return sleep(ctx, pause)
}

func (e *Endpoint) post(ctx context.Context, payload any) (status int, header http.Header, body []byte, err error) {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return 0, nil, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "cairn")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	e.asked.Store(new(time.Now()))
	defer e.asked.Store(nil)
	response, err := e.client.Do(request)
	if err != nil {
		return 0, nil, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	return response.StatusCode, response.Header, body, err
}

// Silence returns how long the server has left its present request unanswered.
func (e *Endpoint) Silence() time.Duration {
	if asked := e.asked.Load(); asked != nil {
		return time.Since(*asked)
	}
	return 0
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
