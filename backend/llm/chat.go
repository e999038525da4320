package llm

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/hybridgroup/yzma/pkg/llama"

	"cairn/backend/memory"
)

// A Chat is a chat model in this process. It is safe for concurrent use, and answers one request at a time.
type Chat struct {
	id, name string
	model    llama.Model
	prompter prompter
	decoder  *decoder
	onGPU    bool

	busy chan struct{} // a mutex that can be waited for with a context
	// open ends when Close is called.
	open     context.Context
	shutDown context.CancelFunc
	close    func() error

	prompt, generated pace
}

// LoadChat loads the GGUF file at path, onto a GPU if there is one that works and has room for it.
func LoadChat(path string) (*Chat, error) {
	metadata, err := inspectChat(path)
	if err != nil {
		return nil, err
	}
	c := &Chat{name: nameOf(metadata), busy: make(chan struct{}, 1)}
	if c.id, err = identify(path, metadata); err != nil {
		return nil, err
	}
	if err := loadLibrary(); err != nil {
		return nil, err
	}
	if c.onGPU = c.loadOntoGPU(path); !c.onGPU {
		params := llama.ModelDefaultParams()
		keepOffGPU(&params)
		if err := c.load(path, params); err != nil {
			return nil, err
		}
	}
	c.open, c.shutDown = context.WithCancel(context.Background())
	c.close = sync.OnceValue(c.free)
	return c, nil
}

// loadOntoGPU also tries the model, since a driver compiles its programs only when they are first run.
func (c *Chat) loadOntoGPU(path string) bool {
	if !mayHaveGPU() || !guard.enter() {
		return false
	}
	defer guard.leave()
	params := llama.ModelDefaultParams()
	if !putOnGPU(&params) || c.load(path, params) != nil {
		return false
	}
	if _, _, err := c.complete(context.Background(), Request{User: "Count to ten.", MaxTokens: 2}); err != nil {
		_ = c.unload() // the processor is next either way
		return false
	}
	c.prompt, c.generated = pace{}, pace{}
	return true
}

func (c *Chat) load(path string, params llama.ModelParams) error {
	params.LoadMode = llama.LoadModeNone // a mapped file that is cut short later would end the process
	params.CheckTensors = 1
	var err error
	if c.model, err = llama.ModelLoadFromFile(path, params); err != nil {
		return memory.Errorf(memory.Damaged, "llama.cpp cannot load %s: it is damaged, too new, or too large for the free memory.", path).
			WithHint(otherModelHint)
	}
	if c.prompter, err = newPrompter(c.model); err == nil {
		c.decoder, err = newDecoder(c.model, chatThreads())
	}
	if err != nil {
		return chatFailed(errors.Join(err, llama.ModelFree(c.model)))
	}
	return nil
}

func chatThreads() int { return max(1, cores()/2) }

// Name is the model's own name for itself.
func (c *Chat) Name() string { return c.name }

// ID names the model and its content.
func (c *Chat) ID() string { return c.id }

// OnGPU reports whether the model runs on a GPU, and not on the processor.
func (c *Chat) OnGPU() bool { return c.onGPU }

// Speed returns the tokens a second so far, pauses included, or zeros before the first request.
func (c *Chat) Speed() (prompt, generated float64) {
	return c.prompt.perSecond(), c.generated.perSecond()
}

// Complete returns the likeliest reply, token by token. It drops the middle of an r.User that does not fit,
// and pauses while any EmbedQuery runs.
func (c *Chat) Complete(ctx context.Context, r Request) (string, error) {
	var reply string
	var ended bool
	err := c.inTurn(ctx, func(ctx context.Context) (err error) {
		reply, ended, err = c.complete(ctx, r)
		return err
	})
	if err != nil {
		return "", err
	}
	return usableReply(c.name, r, reply, !ended)
}

// Agrees reads the answer off the scores of the first token, so it generates nothing.
func (c *Chat) Agrees(ctx context.Context, r Request) (probability float64, err error) {
	err = c.inTurn(ctx, func(ctx context.Context) error {
		if err := c.read(ctx, r, 1); err != nil {
			return err
		}
		logits := c.decoder.logits()
		if len(logits) == 0 {
			return errors.New("it gave no scores")
		}
		yes, no := logits[c.prompter.plain("Yes")[0]], logits[c.prompter.plain("No")[0]]
		probability = 1 / (1 + math.Exp(float64(no-yes)))
		return nil
	})
	return probability, err
}

// inTurn runs one request, after those before it and until the model is closed.
func (c *Chat) inTurn(ctx context.Context, run func(context.Context) error) error {
	select {
	case c.busy <- struct{}{}:
		defer func() { <-c.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.onGPU && guard.enter() {
		defer guard.leave()
	}
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.open, cancel)()
	err := errInterrupted
	if c.open.Err() == nil {
		err = run(work)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errInterrupted):
		return memory.Errorf(memory.Unavailable, "The chat model has been shut down.").WithHint("Try again.")
	}
	return chatFailed(err)
}

// read decodes a request, leaving room for a reply of so many tokens.
func (c *Chat) read(ctx context.Context, r Request, reply int) error {
	prefix, rest, err := c.prompter.prompt(r.System, r.User, c.decoder.capacity-reply)
	if err != nil {
		return err
	}
	start := time.Now()
	read, err := c.decoder.begin(ctx, prefix)
	if err == nil {
		err = c.decoder.decode(ctx, rest)
	}
	if err == nil {
		c.prompt.add(read+len(rest), time.Since(start))
	}
	return err
}

// complete also reports whether the model ended the reply before the tokens ran out.
func (c *Chat) complete(ctx context.Context, r Request) (reply string, ended bool, err error) {
	budget := min(r.replyTokens(), c.decoder.capacity/2)
	if err := c.read(ctx, r, budget); err != nil {
		return "", false, err
	}
	var text []byte
	start, count := time.Now(), 0
	for ; count < budget; count++ {
		token, err := c.decoder.likeliest()
		if err != nil {
			return "", false, err
		}
		if ended = llama.VocabIsEOG(c.prompter.vocab, token); ended {
			break
		}
		text = append(text, c.prompter.piece(token)...)
		if err := c.decoder.decode(ctx, []llama.Token{token}); err != nil {
			return "", false, err
		}
	}
	c.generated.add(count, time.Since(start))
	return strings.ToValidUTF8(string(text), ""), ended, nil
}

// Close frees the model. Calls in flight, and later ones, return an error.
func (c *Chat) Close() error { return c.close() }

func (c *Chat) free() error {
	c.shutDown()
	c.busy <- struct{}{}
	defer func() { <-c.busy }()
	if c.onGPU && guard.enter() {
		defer guard.leave()
	}
	return c.unload()
}

func (c *Chat) unload() error {
	defer trimHeap()
	return errors.Join(c.decoder.close(), llama.ModelFree(c.model))
}

func chatFailed(cause error) error {
	return memory.Errorf(memory.Unavailable, "The chat model failed: %w.", cause).WithHint(otherModelHint)
}

// A pace sums tokens and the time that they took.
type pace struct {
	mu     sync.Mutex
	tokens int
	took   time.Duration
}

func (p *pace) add(tokens int, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tokens += tokens
	p.took += took
}

func (p *pace) perSecond() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.took == 0 {
		return 0
	}
	return float64(p.tokens) / p.took.Seconds()
}
