package wire

import (
	"cairn/backend/memory"
	"cairn/models"
)

// A ChatOffer says what the default chat model would cost on this machine.
type ChatOffer struct {
	Model ModelInfo `json:"model"`
	// InUse names the chat model that curates already, if one does.
	InUse string `json:"in_use,omitempty"`
	// Unwanted says that the user has the curator work without a model, or not at all.
	Unwanted bool `json:"unwanted"`
	// Conversations counts those of the last Days, which a model reads. With 0 days it reads them all.
	Conversations int `json:"conversations"`
	Days          int `json:"days"`
	// SecondsEach is the time of one core that a conversation takes.
	SecondsEach int `json:"seconds_each"`
	// SecondsFirst is that of the self-test, which comes once, before the first.
	SecondsFirst int `json:"seconds_first"`
	// MachineMemoryBytes is 0 where it cannot be told.
	MachineMemoryBytes int64 `json:"machine_memory_bytes"`
	TooLittleMemory    bool  `json:"too_little_memory"`
}

// The states of the embedder.
const (
	EmbedderLoading     = "loading"
	EmbedderDownloading = "downloading"
	EmbedderReady       = "ready"
	EmbedderUnavailable = "unavailable"
	EmbedderOff         = "off"
)

// EmbedderStatus says whether search by meaning works, and if not, why.
type EmbedderStatus struct {
	State  string `json:"state" enum:"loading,downloading,ready,unavailable,off"`
	Model  string `json:"model,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Done and Total are the bytes of a download.
	Done  int64 `json:"done,omitempty"`
	Total int64 `json:"total,omitempty"`
}

// A ModelSuggestion names a model of the catalogue that would serve this vault better.
type ModelSuggestion struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
}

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

// A PullRequest names a model of the catalogue.
type PullRequest struct {
	Target
	// Use chooses it once it has come. The model before it works until then.
	Use bool `json:"use,omitempty"`
	// Reread, with Use, then has conversations read again.
	Reread bool `json:"reread,omitempty"`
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
