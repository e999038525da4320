package modelhost

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/models"
)

// elsewhereFor is how long the list of other programs' models is kept: making it reads each one's header.
const elsewhereFor = 30 * time.Second

// DescribeModel returns what is known of a model of the catalogue without a vault.
func DescribeModel(store llm.Store, m models.Model) wire.ModelInfo {
	return wire.ModelInfo{
		Name: m.Name, Title: m.Title, Kind: m.Kind, Licence: m.Licence, Default: m.Default, Multilingual: m.Multilingual,
		DownloadBytes: m.DownloadBytes(), DiskBytes: m.GGUF.Size, MemoryBytes: m.MemoryBytes,
		Installed: store.Installed(m), Path: store.Path(m), KeptBytes: store.Kept(m),
	}
}

// ModelsElsewhere returns the chat models that Ollama and LM Studio hold.
func ModelsElsewhere() (held []wire.ModelInfo) {
	user, _ := os.UserHomeDir() // with none, only OLLAMA_MODELS is looked in
	for _, found := range llm.FindElsewhere(user, os.Getenv) {
		held = append(held, heldModel(found, models.Chat))
	}
	return held
}

func heldModel(found llm.Found, kind models.Kind) wire.ModelInfo {
	return wire.ModelInfo{
		Name: found.Name, Title: found.Name, Kind: kind, DiskBytes: found.Bytes, MemoryBytes: found.Bytes,
		Installed: true, Path: found.Path, Holder: found.Holder,
	}
}

type elsewhere struct {
	mu     sync.Mutex
	held   []wire.ModelInfo
	looked time.Time
}

func (e *elsewhere) list(now time.Time) []wire.ModelInfo {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now.Sub(e.looked) > elsewhereFor {
		e.held, e.looked = ModelsElsewhere(), now
	}
	return e.held
}

// Models lists the catalogue, then what Ollama and LM Studio hold, then any file of the user's own that is in use.
func (h *Host) Models(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.ModelList, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.ModelList{}, err
	}
	var list []wire.ModelInfo
	for _, m := range models.All() {
		// First, so that a download that ends meanwhile is not shown as neither running nor installed.
		d := h.downloads.last(m)
		info := DescribeModel(h.ModelStore(), m)
		if d.running() {
			info.Progress = new(wire.ModelProgress(d.progress))
		} else if d.err != nil && !d.cancelled() && !info.Installed {
			info.Error = d.err.Error()
		}
		list = append(list, info)
	}
	list = append(list, h.elsewhere.list(h.Clock())...)
	for _, kind := range []models.Kind{models.Embedder, models.Reranker, models.Chat} {
		path := h.chosenFile(kind)
		if i := slices.IndexFunc(list, func(m wire.ModelInfo) bool { return m.Path == path }); i >= 0 {
			list[i].InUse = list[i].Installed
		} else if file, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			own := heldModel(llm.Found{Name: filepath.Base(path), Path: path, Holder: "you", Bytes: file.Size()}, kind)
			own.InUse = true
			list = append(list, own)
		}
	}
	return wire.ModelList{Models: list}, nil
}

// chosenFile returns the path of the model that the settings choose for a kind, if they choose one.
func (h *Host) chosenFile(kind models.Kind) string {
	switch c := h.Catalog(); kind {
	case models.Reranker:
		return h.ModelStore().Path(models.DefaultReranker())
	case models.Chat:
		return h.LocalModel(c).Path
	default:
		if m, ok := settings.CatalogueEmbedder(c.Value(settings.Embedder)); ok {
			return h.ModelStore().Path(m)
		}
		return c.Value(settings.Embedder)
	}
}

// CatalogueModel returns the entry with this name.
func CatalogueModel(name string) (models.Model, error) {
	if m, ok := models.Find(strings.TrimSpace(name)); ok {
		return m, nil
	}
	return models.Model{}, memory.Errorf(memory.NotFound, "The catalogue has no model named %q.", memory.Head(name, memory.MaxNameRunes)).
		WithHint("`cairn model list` shows it.")
}

// onModel does something to a model of the catalogue, and returns the list as it then is.
func (h *Host) onModel(ctx context.Context, caller wire.Caller, name string, do func(models.Model) error) (wire.ModelList, error) {
	m, err := CatalogueModel(name)
	if err = lists.FirstError(caller.MustOwn(), err); err == nil {
		err = do(m)
	}
	if err != nil {
		return wire.ModelList{}, err
	}
	return h.Models(ctx, caller, wire.Nothing{})
}

// PullModel starts to fetch or repair a model, and returns at once. Changes announces its progress.
func (h *Host) PullModel(ctx context.Context, caller wire.Caller, req wire.PullRequest) (wire.ModelList, error) {
	return h.onModel(ctx, caller, req.Ref, func(m models.Model) error {
		if req.Use {
			h.downloads.dropPendingChoices(m.Kind)
		}
		err := h.startDownload(m, req.Use)
		if err == nil && req.Reread {
			h.rereadOnceFetched(m)
		}
		return err
	})
}

// CancelPull stops a download. The next pull goes on from there.
func (h *Host) CancelPull(ctx context.Context, caller wire.Caller, req wire.Target) (wire.ModelList, error) {
	return h.onModel(ctx, caller, req.Ref, func(m models.Model) error {
		h.downloads.stop(m)
		return nil
	})
}

// RemoveModel deletes a model of the catalogue, and any unfinished download of it.
func (h *Host) RemoveModel(ctx context.Context, caller wire.Caller, req wire.Target) (wire.ModelList, error) {
	return h.onModel(ctx, caller, req.Ref, func(m models.Model) error {
		store := h.ModelStore()
		if store.Installed(m) && h.chosenFile(models.Embedder) == store.Path(m) {
			return memory.Errorf(memory.Invalid, "%s is the embedder in use.", m.Name).
				WithHint("Choose another first, or turn search by meaning off with `cairn config embedder off`.")
		}
		h.downloads.stop(m)
		err := store.Remove(m)
		h.AnnounceChange()
		h.WakeWorkers()
		return err
	})
}

// UseModel makes an installed model the one of its kind. After a change of embedder every item is embedded
// again in the background, and is found by its words until then.
func (h *Host) UseModel(ctx context.Context, caller wire.Caller, req wire.Target) (wire.ModelList, error) {
	list, err := h.Models(ctx, caller, wire.Nothing{})
	if err != nil {
		return wire.ModelList{}, err
	}
	m := lists.Find(list.Models, func(m *wire.ModelInfo) bool { return strings.EqualFold(m.Name, strings.TrimSpace(req.Ref)) })
	if m == nil {
		_, err = CatalogueModel(req.Ref)
		return wire.ModelList{}, err
	}
	value, err := m.Setting()
	if err == nil {
		err = h.choose(ctx, m.Kind, value)
	}
	if err != nil {
		return wire.ModelList{}, err
	}
	return h.Models(ctx, caller, wire.Nothing{})
}

func (h *Host) choose(ctx context.Context, kind models.Kind, value string) error {
	key := settings.ModelKey(kind)
	if key == "" {
		return nil
	}
	h.downloads.dropPendingChoices(kind)
	return h.WriteAsOwner(ctx, wire.Owner(), func(w *core.Writer) error {
		w.Undoable("Changed the setting", key)
		return w.SetSetting(key, value)
	})
}
