package core

import (
	"encoding/json"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/settings"
)

const (
	pausesKept = 1000
)

// A pause is a stretch of time whose messages are not captured, even when their file is read later.
// To is zero while it lasts.
type pause struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to,omitzero"`
}

type Pauses []pause

func CapturePauses(c *access.Catalog) (all Pauses) {
	_ = json.Unmarshal([]byte(c.Settings[settings.PausesKey]), &all) // none have been stored
	return all
}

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
	return lists.FirstError(err, w.PutSetting(settings.PausesKey, string(encoded)))
}
