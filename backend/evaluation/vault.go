package evaluation

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/features/config"
	"cairn/backend/features/history"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/home"
	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

var owner = wire.Owner()

// A scratch is a vault in a temporary folder that holds one history.
type scratch struct {
	*app.App
	dir    string
	status wire.Status
	// messages counts those that ingest kept.
	messages int
	notes    []string
	// ids gives the history's id for the vault's, and sources those of what a memory was drawn from.
	ids     map[memory.ID]string
	sources map[memory.ID][]string
}

// withVault stores a history and waits for its vectors and the curator. The vault is gone when it returns.
func withVault(ctx context.Context, h *History, opts *Options, use func(*scratch) error) (err error) {
	v := &scratch{ids: map[memory.ID]string{}, sources: map[memory.ID][]string{}}
	if v.dir, err = os.MkdirTemp("", "cairn-eval-"); err != nil {
		return memory.Errorf(memory.Unavailable, "A temporary vault cannot be made: %w.", err).
			WithHint("Set TMPDIR to a folder that you can write to.")
	}
	defer func() { err = errors.Join(err, os.RemoveAll(v.dir)) }()
	v.App, err = app.OpenAlone(ctx, core.Options{
		Home: home.Dir(v.dir), Models: opts.Models, Offline: true, Curator: opts.Curator,
		// On battery the curator would wait, and the score would depend on a cable.
		OnBattery: func() bool { return false },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.Close()) }()
	for _, step := range []func() error{
		func() error { return v.configure(ctx, opts) },
		func() error { return v.ingest(ctx, h.Messages) },
		func() error { return v.remember(ctx, h.Memories) },
		func() error { return v.settle(ctx) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return use(v)
}

func (v *scratch) configure(ctx context.Context, opts *Options) error {
	if opts.Embedder != "" {
		if _, err := app.Feature[*config.Service](v.App).Set(ctx, owner,
			wire.SetRequest{Target: wire.Target{Ref: settings.EmbedderKey}, Value: opts.Embedder}); err != nil {
			return err
		}
	}
	status, err := v.Wait(ctx, owner, wire.Nothing{})
	if err != nil {
		return err
	}
	if status.Embedder.State == wire.EmbedderUnavailable {
		return memory.Errorf(memory.Unavailable, "There is no embedder to measure. %s", status.Embedder.Reason).
			WithHint("`--embedder off` measures search by words alone.")
	}
	// A request that recall refuses should fail before the long wait for vectors.
	for _, variant := range opts.variants() {
		variant.request.Query = "ready"
		if _, err := app.Feature[*search.Service](v.App).Recall(ctx, owner, variant.request); err != nil {
			return err
		}
	}
	return nil
}

func (v *scratch) ingest(ctx context.Context, messages []Message) error {
	if len(messages) == 0 {
		return nil
	}
	var lines bytes.Buffer
	for _, m := range messages {
		if err := json.NewEncoder(&lines).Encode(m); err != nil {
			return err
		}
	}
	run, err := app.Feature[*history.Service](v.App).BeginIngest(ctx, owner, wire.IngestOptions{Block: memory.FirstBlock})
	if err != nil {
		return err
	}
	defer run.End()
	_, err = ingest.Run(ctx, []string{"-"}, run, ingest.Options{Stdin: &lines})
	return err
}

func (v *scratch) remember(ctx context.Context, given []Memory) error {
	for _, m := range given {
		done, err := app.Feature[*memories.Service](v.App).Remember(ctx, owner, wire.RememberRequest{Text: m.Text, ValidFrom: m.Time})
		if err != nil {
			return err
		}
		v.ids[done.ID] = m.ID
	}
	return nil
}

// settle waits for the background work, and notes where the curator's memories came from.
func (v *scratch) settle(ctx context.Context) (err error) {
	if v.status, err = v.Wait(ctx, owner, wire.Nothing{}); err != nil {
		return err
	}
	stored, err := app.Feature[*search.Service](v.App).Messages(ctx, owner, wire.MessagesRequest{Block: memory.FirstBlock})
	if err != nil {
		return err
	}
	v.messages = len(stored.Messages)
	for _, m := range stored.Messages {
		v.ids[m.ID] = m.SourceID
	}
	list, err := app.Feature[*memories.Service](v.App).List(ctx, owner, wire.ListRequest{Block: memory.FirstBlock})
	if err != nil {
		return err
	}
	for _, m := range list.Memories {
		detail, err := app.Feature[*memories.Service](v.App).Get(ctx, owner, wire.Target{Ref: string(m.ID)})
		if err != nil {
			return err
		}
		for _, source := range detail.Sources {
			v.sources[m.ID] = append(v.sources[m.ID], v.ids[source])
		}
	}
	return nil
}

// ask times the recall that a user would make. Where only messages are ranked, it takes a second one to rank them.
func (v *scratch) ask(ctx context.Context, req wire.RecallRequest, rankMessages bool) (reply, error) {
	began := time.Now()
	recalled, err := v.recall(ctx, req)
	r := reply{took: time.Since(began), offered: v.found(recalled), context: recalled.Context, tokens: recalled.Tokens}
	if r.ranked = r.offered; err == nil && rankMessages && req.Only == "" {
		req.Only, req.Limit = "messages", Depth
		recalled, err = v.recall(ctx, req)
		r.ranked = v.found(recalled)
	}
	return r, err
}

func (v *scratch) recall(ctx context.Context, req wire.RecallRequest) (wire.Recalled, error) {
	recalled, err := app.Feature[*search.Service](v.App).Recall(ctx, owner, req)
	if v.notes = append(v.notes, recalled.Notes...); recalled.WordsOnly && v.status.Embedder.State == wire.EmbedderReady {
		v.notes = append(v.notes, "The embedder failed or was too slow on some questions, which went by words alone.")
	}
	return recalled, errors.Join(err, ctx.Err())
}

func (v *scratch) found(recalled wire.Recalled) []found {
	results := make([]found, len(recalled.Results))
	for i, r := range recalled.Results {
		results[i] = found{id: v.ids[r.ID], sources: v.sources[r.ID], text: r.Text, inContext: r.InContext}
	}
	return results
}
