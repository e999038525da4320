package service

import (
	"context"
	"fmt"
	"time"

	"cairn/backend/home"
	"cairn/backend/vault"
)

// clockSlack is how far a clock may be set back without a word: more than any change of time zone.
const clockSlack = 26 * time.Hour

// survivalWarnings say what threatens the vault from outside: its place, its disk, the clock, or snapshots that fail.
func (s *Service) survivalWarnings(ctx context.Context) []string {
	warnings := s.snapshots.problems()
	if s.hazard != "" {
		warnings = append(warnings, s.hazard)
	}
	if home.CheckRoom(string(s.opts.Home), 0) != nil {
		warnings = append(warnings, "The vault's disk is full, so nothing new can be stored. Free some space: `cairn snapshot list` shows what snapshots take.")
	}
	_ = s.vault.Read(ctx, func(tx *vault.Tx) error { // a vault that cannot be read fails Status in other ways
		latest, err := tx.LatestChange()
		if err == nil && latest.Sub(tx.Now()) > clockSlack {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, but recent changes are dated %s. "+
				"If it is wrong, set it right. Nothing is lost, but what is stored under a wrong clock keeps its wrong date.",
				tx.Now().Local().Format(time.DateOnly), latest.Format(time.DateOnly)))
		}
		return err
	})
	return warnings
}
