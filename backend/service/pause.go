package service

import (
	"encoding/json"
	"time"
)

const (
	pausesKey  = "capture-pauses"
	pausesKept = 1000
)

// A pause is a stretch of time whose messages are not captured, even when their file is read later.
// To is zero while it lasts.
type pause struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to,omitzero"`
}

type pauses []pause

func (c *catalog) pauses() (all pauses) {
	_ = json.Unmarshal([]byte(c.Settings[pausesKey]), &all) // none have been stored
	return all
}

func (p pauses) cover(said time.Time) bool {
	for _, stretch := range p {
		if !said.Before(stretch.From) && (stretch.To.IsZero() || said.Before(stretch.To)) {
			return true
		}
	}
	return false
}

func (e *edit) notePause(paused bool) error {
	all := e.pauses()
	switch was := e.enabled(pausedSetting); {
	case paused && !was:
		all = append(all, pause{From: e.Now()})
	case was && !paused && len(all) > 0:
		all[len(all)-1].To = e.Now()
	default:
		return nil
	}
	encoded, err := json.Marshal(all[max(0, len(all)-pausesKept):])
	return firstError(err, e.putSetting(pausesKey, string(encoded)))
}
