package curation

import (
	"testing"

	"cairn/backend/settings"
)

func TestEachWayOfLinkingPicksItsOwn(t *testing.T) {
	similarities := []float64{0.95, 0.84, 0.72, 0.71, 0.5, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3}
	for way, want := range map[string]int{settings.LinkByThreshold: 4, settings.LinkByTopK: 3, settings.LinkAdaptively: 1, settings.LinkByZScore: 2, settings.Off: 0} {
		if got := linked(way, similarities); got != want || linked(way, similarities[5:]) != 0 || linked(way, nil) != 0 {
			t.Errorf("%s links %d, want %d", way, got, want)
		}
	}
}
