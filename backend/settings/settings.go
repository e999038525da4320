// Package settings lists the keys of `cairn config`, each with its fallback and its check.
package settings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/backend/memory"
	"cairn/backend/tracing"
	"cairn/backend/wire"
	"cairn/models"
)

// The keys of the settings that other packages name.
const (
	HookBudgetKey   = "hook-budget"
	PausedKey       = "capture-paused"
	DownloadKey     = "download-models"
	EmbedderKey     = "embedder"
	RepositoriesKey = "repositories-block"
)

// Other keys and values that mean something to Cairn itself.
const (
	ActiveBlockKey  = "active-block"
	EmbedderDefault = "default"
	Off             = "off"
	On              = "on"
	// LastEmbedderKey holds the embedder that "on" goes back to.
	LastEmbedderKey = "embedder-last"
)

// A Setting is one key of `cairn config`.
type Setting struct {
	Key, Fallback, Help string
	// Parse checks what the user typed, and returns the form to store. It is nil where that depends on the vault.
	Parse func(typed string) (string, error)
}

// The general settings, and All that there are.
var (
	Budget = &Setting{
		"budget", strconv.Itoa(memory.DefaultBudget), "Tokens of context that recall gives unless asked for more or less", parseBudget,
	}
	HookBudget    = &Setting{HookBudgetKey, "400", "Tokens of context that a hook adds to each prompt", parseBudget}
	CapturePaused = &Setting{
		PausedKey, "false", "Keep nothing that is said from now on, from followed sources, hooks or save_conversation", ParseSwitch,
	}
	Download = &Setting{DownloadKey, "true", "Fetch the embedder from Hugging Face when it is missing", ParseSwitch}
	Embedder = &Setting{EmbedderKey, EmbedderDefault, "The model for search by meaning: " +
		"default, off, on (the last one again), a name from `cairn model list`, or the path of a GGUF file", parseEmbedder}
	ActiveBlock  = &Setting{ActiveBlockKey, "", "The Block used when none is named and no project rule applies", nil}
	Repositories = &Setting{
		RepositoriesKey, Off, "The Block for conversations in repositories that have no rule. With off they wait in the inbox", nil,
	}

	All = slices.Concat([]*Setting{
		ActiveBlock, Repositories, Budget, HookBudget, CapturePaused, Download,
		Embedder, LockAfter, FirstRun, FirstRunChoices, Appearance, Traces,
	}, OfCurator, ofSnapshots)
)

var parseBudget = numberFrom("budget", memory.MinBudget, memory.MaxBudget)

// ParseNumber fails with an error that the user can be shown.
func ParseNumber(typed string) (int, error) {
	number, err := strconv.Atoi(typed)
	if err != nil {
		return 0, memory.Errorf(memory.Invalid, "%q is not a whole number.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Use digits only, as in 800.")
	}
	return number, nil
}

// ParseSwitch takes the usual words for on and off, and returns "true" or "false".
func ParseSwitch(typed string) (string, error) {
	switch strings.ToLower(typed) {
	case "true", "on", "yes", "1":
		return "true", nil
	case "false", "off", "no", "0":
		return "false", nil
	}
	return "", wire.OneOf("value for a switch", typed, "true", "false")
}

func parseEmbedder(typed string) (string, error) {
	switch typed {
	case EmbedderDefault, Off, On:
		return typed, nil
	}
	if m, ok := CatalogueEmbedder(typed); ok {
		return m.Name, nil
	}
	if file, err := os.Stat(typed); err != nil || !file.Mode().IsRegular() || !filepath.IsAbs(typed) {
		return "", memory.Errorf(memory.Invalid, "There is no model file at %q.", memory.Head(typed, memory.MaxLabelBytes)).
			WithHint("Use default, off, an embedder from `cairn model list`, or the full path of a GGUF file.")
	}
	return typed, nil
}

// CatalogueEmbedder returns the entry that a value of the embedder setting names, if it names one.
func CatalogueEmbedder(setting string) (models.Model, bool) {
	if setting == EmbedderDefault {
		return models.DefaultEmbedder(), true
	}
	m, ok := models.Find(setting)
	return m, ok && m.Kind == models.Embedder
}

// HookPrefix begins the key of each stored hook.
const HookPrefix = "hook/"

const (
	minLockAfter = time.Second
	maxLockAfter = 30 * 24 * time.Hour
)

// LockAfter is a duration, or Off.
var LockAfter = &Setting{"lock-after", Off, "Lock the vault when nobody has used it for this long, as in 15m or 8h", parseLockAfter}

func parseLockAfter(typed string) (string, error) {
	typed = strings.ToLower(strings.ReplaceAll(typed, " ", ""))
	if typed == Off || typed == "never" || typed == "0" {
		return Off, nil
	}
	if _, err := strconv.Atoi(typed); err == nil {
		typed += "m"
	}
	if after, err := time.ParseDuration(typed); err != nil || after < minLockAfter || after > maxLockAfter {
		return "", memory.Errorf(memory.Invalid, "%q is not a time from a second to 30 days.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Write it as 15m or 8h, or say off.")
	}
	return typed, nil
}

// ModelKey returns the setting that chooses the model of a kind. The reranker has none: it is in use once installed.
func ModelKey(kind models.Kind) string {
	return map[models.Kind]string{models.Embedder: EmbedderKey, models.Chat: CuratorModelKey}[kind]
}

// PausesKey holds the stretches in which capture was paused, as JSON.
const PausesKey = "capture-pauses"

// SourcePrefix begins the key of each source that is followed.
const SourcePrefix = "source/"

// FollowLabel is the label of the run that following a source adds to.
func FollowLabel(source string) string { return "followed " + source }

// Traces names a collector. Without one, no trace leaves the process.
var Traces = &Setting{
	"traces-url", "", "An OpenTelemetry collector (OTLP/HTTP) for the timings of calls, without their text. Empty sends nothing",
	tracing.ParseCollector,
}

const maxChoicesBytes = 256 << 10

// The window keeps nothing in the web view's storage, so what it must remember is in the vault.
var (
	FirstRun = &Setting{
		"first-run", "new", "How far the window's guided set-up is: new, started or done", choice("new", "started", "done"),
	}
	FirstRunChoices = &Setting{"first-run-choices", "", "What has been chosen so far in that set-up, as JSON", parseChoices}
	Appearance      = &Setting{"appearance", "system", "The window's theme: system, light or dark", choice("system", "light", "dark")}
)

func parseChoices(typed string) (string, error) {
	if typed != "" && (len(typed) > maxChoicesBytes || !json.Valid([]byte(typed))) {
		return "", memory.Errorf(memory.Invalid, "That is not what the guided set-up keeps here.").
			WithHint("Leave it to the window, or make it empty.")
	}
	return typed, nil
}
