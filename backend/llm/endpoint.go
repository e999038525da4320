package llm

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"cairn/backend/memory"
)

const (
	// verdictTokens leaves room for some markup before a Yes or No.
	verdictTokens = 8
	endpointHint  = "Check the endpoint's address, model and key, and that its server is running."
)

// An Endpoint is a model behind an OpenAI-compatible API. It is safe for concurrent use.
// It learns what its server accepts, so it is worth keeping.
type Endpoint struct {
	url        *url.URL
	model, key string
	client     *http.Client
	// asked is when the request that awaits its answer was sent.
	asked atomic.Pointer[time.Time]

	mu sync.Mutex
	// dialect is the last one that the server accepted.
	dialect dialect
	// quietUntil is when a busy server may be asked again.
	quietUntil time.Time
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

// Name is the model and the host that serves it.
func (e *Endpoint) Name() string { return e.model + " at " + e.url.Host }

// Complete returns the reply without the model's thoughts.
func (e *Endpoint) Complete(ctx context.Context, r Request) (string, error) {
	reply, err := e.ask(ctx, r, false)
	if err != nil {
		return "", err
	}
	return usableReply(e.Name(), r, reply.text(), reply.cutOff())
}

// Agrees goes by the server's log-probabilities. Without them it gives 1 or 0, by the first word of the reply.
func (e *Endpoint) Agrees(ctx context.Context, r Request) (float64, error) {
	r.MaxTokens = verdictTokens
	reply, err := e.ask(ctx, r, true)
	if err != nil {
		return 0, err
	}
	probability, ok := reply.agreement()
	if !ok {
		return 0, noAnswer(e.Name(), "its reply is neither Yes nor No")
	}
	return probability, nil
}

// ask tries again, with more tokens, if the model spends them on thinking.
func (e *Endpoint) ask(ctx context.Context, r Request, scored bool) (choice, error) {
	e.mu.Lock()
	dialect := e.dialect
	e.mu.Unlock()
	reply, err := e.negotiate(ctx, &dialect, r, scored)
	if err == nil && reply.thought() && reply.cutOff() && !dialect.thinks {
		dialect.thinks = true
		reply, err = e.negotiate(ctx, &dialect, r, scored)
	}
	if err != nil {
		return choice{}, err
	}
	e.mu.Lock()
	e.dialect = dialect
	e.mu.Unlock()
	if reply.thought() && reply.cutOff() && strings.TrimSpace(reply.text()) == "" {
		return choice{}, memory.Errorf(memory.Invalid, "The model %s %w: it spent all its tokens on thinking.", e.Name(), ErrNoAnswer).
			WithHint("Turn thinking off in its server, or choose a model that does not think.")
	}
	return reply, nil
}

// negotiate changes d until the server accepts the request.
func (e *Endpoint) negotiate(ctx context.Context, d *dialect, r Request, scored bool) (choice, error) {
	for {
		sent := d.body(e.model, r, scored)
		status, body, err := e.postPatiently(ctx, sent)
		switch {
		case err != nil:
			return choice{}, err
		case status == http.StatusOK:
			return e.parse(body)
		case !d.adapt(sent, status, string(body)):
			return choice{}, e.refused(status)
		}
	}
}

func (e *Endpoint) parse(body []byte) (choice, error) {
	var reply struct{ Choices []choice }
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return choice{}, e.failed("did not answer with a chat completion")
	}
	return reply.Choices[0], nil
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
