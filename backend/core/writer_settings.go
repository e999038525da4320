package core

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
)

// forgetEndpointKey keeps the key that was given for one address from being sent to another.
func (w *Writer) forgetEndpointKey(address string) error {
	if was := w.Value(settings.EndpointURL); was == "" || was == address {
		return nil
	}
	return w.PutSetting(settings.EndpointKey.Key, "")
}

func (w *Writer) noteEmbedder(next string) error {
	last := next
	if next == settings.Off {
		last = w.Value(settings.Embedder)
	}
	if last == settings.Off {
		return nil
	}
	return w.PutSetting(settings.LastEmbedderKey, last)
}

// ParseSetting returns the form to store of what the user typed.
func (w *Writer) ParseSetting(s *settings.Setting, typed string) (string, error) {
	switch {
	case s == settings.Repositories && typed == settings.Off:
		return "", nil
	case s == settings.Repositories, s == settings.ActiveBlock:
		id, err := w.DestinationBlock(typed)
		return string(id), err
	case s == settings.Embedder && typed == settings.On:
		return cmp.Or(w.Settings[settings.LastEmbedderKey], settings.EmbedderDefault), nil
	case s == settings.SnapshotFolder:
		return parseSnapshotFolder(w, typed)
	}
	return s.Parse(typed)
}

// SetSetting stores what the user typed for a key of settings.All, with whatever must change along with it.
func (w *Writer) SetSetting(key, typed string) error {
	known := *lists.Find(settings.All, func(s **settings.Setting) bool { return (*s).Key == key })
	value, err := w.ParseSetting(known, typed)
	if err != nil {
		return err
	}
	switch known {
	case settings.CapturePaused:
		err = w.notePause(value == "true")
	case settings.EndpointURL:
		err = w.forgetEndpointKey(value)
	case settings.Embedder:
		err = w.noteEmbedder(value)
	case settings.FirstRun:
		err = w.dropChoices(value)
	}
	if err != nil {
		return err
	}
	return w.PutSetting(key, value)
}

// parseSnapshotFolder also makes the vault's own folder inside the chosen one.
func parseSnapshotFolder(w *Writer, typed string) (string, error) {
	if typed == "" || strings.EqualFold(typed, settings.Off) {
		return "", nil
	}
	chosen := filepath.Clean(typed)
	if info, err := os.Stat(chosen); err != nil || !info.IsDir() || !filepath.IsAbs(chosen) {
		return "", memory.Errorf(memory.Invalid, "There is no folder at %q.", memory.Head(typed, memory.MaxLabelBytes)).
			WithHint("Give the full path of a folder that exists, and connect its disk first.")
	}
	if inside, err := filepath.Rel(string(w.store.Home), chosen); err == nil && filepath.IsLocal(inside) {
		return "", memory.Errorf(memory.Invalid, "That folder is part of Cairn's own.").
			WithHint("Choose one that would outlast it, best on another disk.")
	}
	folder := w.store.vault.SecondFolder(chosen)
	err := os.Mkdir(folder, 0o700)
	if err == nil || errors.Is(err, fs.ErrExist) {
		var probe *os.File
		if probe, err = os.CreateTemp(folder, ".probe-*"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return "", memory.Errorf(memory.Unavailable, "Cairn cannot write to that folder: %w.", err).
			WithHint("Choose one that you can write to.")
	}
	return chosen, nil
}

// dropChoices ends the set-up's draft with the set-up: by then the choices are rules and grants, which may be changed elsewhere.
func (w *Writer) dropChoices(stage string) error {
	if stage != "done" {
		return nil
	}
	return w.PutSetting(settings.FirstRunChoices.Key, "")
}

const pausesKept = 1000

// A pause is a stretch of time whose messages are not captured, even when their file is read later.
// To is zero while it lasts.
type pause struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to,omitzero"`
}

// Pauses are oldest first.
type Pauses []pause

// CapturePauses returns the latest stretches in which capture was paused.
func CapturePauses(c *access.Catalog) (all Pauses) {
	_ = json.Unmarshal([]byte(c.Settings[settings.PausesKey]), &all) // none have been stored
	return all
}

// Cover reports whether capture was paused at a time.
func (p Pauses) Cover(said time.Time) bool {
	for _, stretch := range p {
		if !said.Before(stretch.From) && (stretch.To.IsZero() || said.Before(stretch.To)) {
			return true
		}
	}
	return false
}

func (w *Writer) notePause(paused bool) error {
	all := CapturePauses(w.Catalog)
	switch was := w.Enabled(settings.CapturePaused); {
	case paused && !was:
		all = append(all, pause{From: w.Now()})
	case was && !paused && len(all) > 0:
		all[len(all)-1].To = w.Now()
	default:
		return nil
	}
	encoded, err := json.Marshal(all[max(0, len(all)-pausesKept):])
	if err != nil {
		return err
	}
	return w.PutSetting(settings.PausesKey, string(encoded))
}
