package service

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

// elsewhereFor is how long the list of other programs' models is kept: making it reads each one's header.
const elsewhereFor = 30 * time.Second

// A ModelInfo is one model of the catalogue, or one that another program or the user holds.
type ModelInfo struct {
	Name    string      `json:"name"`
	Title   string      `json:"title"`
	Kind    models.Kind `json:"kind" enum:"embedder,reranker,chat"`
	Licence string      `json:"licence"`
	// Default marks the model that is recommended for its kind.
	Default       bool  `json:"default"`
	Multilingual  bool  `json:"multilingual"`
	DownloadBytes int64 `json:"download_bytes"`
	DiskBytes     int64 `json:"disk_bytes"`
	MemoryBytes   int64 `json:"memory_bytes"`
	Installed     bool  `json:"installed"`
	// KeptBytes are on disk from a download that was not finished.
	KeptBytes int64 `json:"kept_bytes,omitempty"`
	// InUse says that it is installed and that the settings choose it, whether or not it is loaded now.
	InUse bool   `json:"in_use,omitempty"`
	Path  string `json:"path"`
	// Holder is whom a model outside the catalogue belongs to. Cairn neither fetches nor removes it.
	Holder string `json:"holder,omitempty"`
	// Progress is set while it is being fetched, and Error when that last failed.
	Progress *ModelProgress `json:"progress,omitempty"`
	Error    string         `json:"error,omitempty"`
}

// ModelProgress counts the bytes of a pull's present stage.
type ModelProgress struct {
	Stage string `json:"stage" enum:"downloading,converting"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// ModelList is the result of every use case on models.
type ModelList struct {
	Models []ModelInfo `json:"models"`
}

// DescribeModel returns what is known of a model of the catalogue without a vault.
func DescribeModel(store llm.Store, m models.Model) ModelInfo {
	return ModelInfo{
		Name: m.Name, Title: m.Title, Kind: m.Kind, Licence: m.Licence, Default: m.Default, Multilingual: m.Multilingual,
		DownloadBytes: m.DownloadBytes(), DiskBytes: m.GGUF.Size, MemoryBytes: m.MemoryBytes, Installed: store.Installed(m), Path: store.Path(m),
		KeptBytes: store.Kept(m),
	}
}

// ModelsElsewhere returns the chat models that Ollama and LM Studio hold.
func ModelsElsewhere() (held []ModelInfo) {
	user, _ := os.UserHomeDir() // with none, only OLLAMA_MODELS is looked in
	for _, found := range llm.FindElsewhere(user, os.Getenv) {
		held = append(held, heldModel(found, models.Chat))
	}
	return held
}

func heldModel(found llm.Found, kind models.Kind) ModelInfo {
	return ModelInfo{
		Name: found.Name, Title: found.Name, Kind: kind, DiskBytes: found.Bytes, MemoryBytes: found.Bytes,
		Installed: true, Path: found.Path, Holder: found.Holder,
	}
}

type elsewhere struct {
	mu     sync.Mutex
	held   []ModelInfo
	looked time.Time
}

func (e *elsewhere) list(now time.Time) []ModelInfo {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now.Sub(e.looked) > elsewhereFor {
		e.held, e.looked = ModelsElsewhere(), now
	}
	return e.held
}

// Models lists the catalogue, then what Ollama and LM Studio hold, then any file of the user's own that is in use.
func (s *Service) Models(_ context.Context, caller Caller, _ Nothing) (ModelList, error) {
	if err := caller.mustOwn(); err != nil {
		return ModelList{}, err
	}
	var list []ModelInfo
	for _, m := range models.All() {
		// First, so that a download that ends meanwhile is not shown as neither running nor installed.
		d := s.downloads.last(m)
		info := DescribeModel(s.modelStore(), m)
		if d.running() {
			info.Progress = new(ModelProgress(d.progress))
		} else if d.err != nil && !d.cancelled() && !info.Installed {
			info.Error = d.err.Error()
		}
		list = append(list, info)
	}
	list = append(list, s.elsewhere.list(s.opts.Clock())...)
	for _, kind := range []models.Kind{models.Embedder, models.Reranker, models.Chat} {
		path := s.chosenFile(kind)
		if i := slices.IndexFunc(list, func(m ModelInfo) bool { return m.Path == path }); i >= 0 {
			list[i].InUse = list[i].Installed
		} else if file, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			own := heldModel(llm.Found{Name: filepath.Base(path), Path: path, Holder: "you", Bytes: file.Size()}, kind)
			own.InUse = true
			list = append(list, own)
		}
	}
	return ModelList{list}, nil
}

// chosenFile returns the path of the model that the settings choose for a kind, if they choose one.
func (s *Service) chosenFile(kind models.Kind) string {
	switch c := s.currentCatalog(); kind {
	case models.Reranker:
		return s.modelStore().Path(models.DefaultReranker())
	case models.Chat:
		return s.localModel(c).path
	default:
		if m, ok := catalogueEmbedder(c.text(embedderSetting)); ok {
			return s.modelStore().Path(m)
		}
		return c.text(embedderSetting)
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
func (s *Service) onModel(ctx context.Context, caller Caller, name string, do func(models.Model) error) (ModelList, error) {
	m, err := CatalogueModel(name)
	if err = firstError(caller.mustOwn(), err); err == nil {
		err = do(m)
	}
	if err != nil {
		return ModelList{}, err
	}
	return s.Models(ctx, caller, Nothing{})
}

// A PullRequest names a model of the catalogue.
type PullRequest struct {
	Target
	// Use chooses it once it has come. The model before it works until then.
	Use bool `json:"use,omitempty"`
	// Reread, with Use, then has conversations read again.
	Reread bool `json:"reread,omitempty"`
}

// PullModel starts to fetch or repair a model, and returns at once. Changes announces its progress.
func (s *Service) PullModel(ctx context.Context, caller Caller, req PullRequest) (ModelList, error) {
	return s.onModel(ctx, caller, req.Ref, func(m models.Model) error {
		if req.Use {
			s.downloads.dropPendingChoices(m.Kind)
		}
		err := s.startDownload(m, req.Use)
		if err == nil && req.Reread {
			s.rereadOnceFetched(m)
		}
		return err
	})
}

// CancelPull stops a download. The next pull goes on from there.
func (s *Service) CancelPull(ctx context.Context, caller Caller, req Target) (ModelList, error) {
	return s.onModel(ctx, caller, req.Ref, func(m models.Model) error {
		s.downloads.stop(m)
		return nil
	})
}

// RemoveModel deletes a model of the catalogue, and any unfinished download of it.
func (s *Service) RemoveModel(ctx context.Context, caller Caller, req Target) (ModelList, error) {
	return s.onModel(ctx, caller, req.Ref, func(m models.Model) error {
		store := s.modelStore()
		if store.Installed(m) && s.chosenFile(models.Embedder) == store.Path(m) {
			return memory.Errorf(memory.Invalid, "%s is the embedder in use.", m.Name).
				WithHint("Choose another first, or turn search by meaning off with `cairn config embedder off`.")
		}
		s.downloads.stop(m)
		err := store.Remove(m)
		s.announceChange()
		s.wakeWorkers()
		return err
	})
}

// UseModel makes an installed model the one of its kind. After a change of embedder every item is embedded
// again in the background, and is found by its words until then.
func (s *Service) UseModel(ctx context.Context, caller Caller, req Target) (ModelList, error) {
	list, err := s.Models(ctx, caller, Nothing{})
	if err != nil {
		return ModelList{}, err
	}
	m := findIn(list.Models, func(m *ModelInfo) bool { return strings.EqualFold(m.Name, strings.TrimSpace(req.Ref)) })
	if m == nil {
		_, err = CatalogueModel(req.Ref)
		return ModelList{}, err
	}
	value, err := m.Setting()
	if err == nil {
		err = s.choose(ctx, m.Kind, value)
	}
	if err != nil {
		return ModelList{}, err
	}
	return s.Models(ctx, caller, Nothing{})
}

// Setting returns the value that chooses m, which must be installed.
func (m ModelInfo) Setting() (string, error) {
	switch {
	case !m.Installed:
		return "", memory.Errorf(memory.NotFound, "%s is not installed.", m.Name).WithHint("Run `cairn model pull %s --use`.", m.Name)
	case m.Holder != "":
		return m.Path, nil
	}
	return m.Name, nil
}

// ModelKey returns the setting that chooses the model of a kind. The reranker has none: it is in use once installed.
func ModelKey(kind models.Kind) string {
	return map[models.Kind]string{models.Embedder: EmbedderKey, models.Chat: CuratorModelKey}[kind]
}

func (s *Service) choose(ctx context.Context, kind models.Kind, value string) error {
	key := ModelKey(kind)
	if key == "" {
		return nil
	}
	s.downloads.dropPendingChoices(kind)
	return s.changeAsOwner(ctx, Owner(), func(e *edit) error { return e.set(key, value) })
}
