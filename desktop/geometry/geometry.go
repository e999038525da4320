// Package geometry remembers the size of the window.
package geometry

import (
	"encoding/json"
	"os"

	"cairn/backend/home"
)

// The limits of the window.
const (
	MinWidth  = 780
	MinHeight = 480
	maxSide   = 16384
)

// A Size is the window's when it is not maximised.
type Size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

func file(vault home.Dir) string { return vault.Join("desktop", "window.json") }

// Load returns the size that was saved, or the usual one if there is none that makes sense.
func Load(vault home.Dir) Size {
	var saved Size
	content, _ := os.ReadFile(file(vault))
	if json.Unmarshal(content, &saved) != nil || saved.Width <= 0 || saved.Height <= 0 || max(saved.Width, saved.Height) > maxSide {
		return Size{Width: 1160, Height: 740}
	}
	return Size{max(saved.Width, MinWidth), max(saved.Height, MinHeight), saved.Maximised}
}

// Save keeps the size for the next launch.
func (s Size) Save(vault home.Dir) error {
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return home.WriteFile(file(vault), content, 0o600)
}
