package app

import (
	"context"
	"fmt"

	"cairn/backend/core"
	"cairn/backend/core/erase"
	"cairn/backend/home"
	"cairn/backend/local"
	"cairn/models"
)

// survivalWarnings say what threatens the vault from outside: its place, its disk, a model's file, the clock, or snapshots that fail.
func (a *App) survivalWarnings(ctx context.Context) []string {
	warnings := a.Snapshots.Problems()
	if a.hazard != "" {
		warnings = append(warnings, a.hazard)
	}
	if home.CheckRoom(string(a.Home), 0) != nil {
		warnings = append(warnings, "The vault's disk is full, so nothing new can be stored. Free some space: `cairn snapshot list` shows what snapshots take.")
	}
	for _, m := range models.All() {
		if m.Kind != models.Embedder && a.models.ModelStore().CutOff(m) { // the embedder reports on itself
			warnings = append(warnings, fmt.Sprintf("The file of the model %s is cut off or damaged, so it is not used. Run `%s` to fetch it again.", m.Name, m.PullCommand()))
		}
	}
	_ = a.Inspect(ctx, func(tx *core.FullReader) error { // a vault that cannot be read fails Status in other ways
		if jobs, _ := tx.Jobs(erase.ClockJob); erase.InDoubt(jobs[""], tx.Now()) {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, months after Cairn last ran. If it is wrong, set it right: "+
				"messages that are past their Block's limit by that date are kept for one more day.", local.Day(tx.Now())))
		}
		latest, err := tx.LatestChange()
		if err == nil && latest.Sub(tx.Now()) > erase.ClockSlack {
			warnings = append(warnings, fmt.Sprintf("The clock says %s, but recent changes are dated %s. "+
				"If it is wrong, set it right. Nothing is lost, but what is stored under a wrong clock keeps its wrong date.",
				local.Day(tx.Now()), local.Day(latest)))
		}
		return err
	})
	return warnings
}
