package sharing

import (
	"slices"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/merge"
)

// Answering a conflict by keeping both makes a memory of the rival wording, which stays tied to the memory that it came from.

// eraseKeptBeside takes the user's memories that were made so, and still say a wording of an erased one.
func (a *arrival) eraseKeptBeside(t *replica) (err error) {
	if len(t.stored) > 0 {
		return lists.Each(t.stored, a.eraseKeptWording)
	}
	// Its owner took it back before erasing it, so its wordings are no longer here to go by.
	if a.keptBeside == nil {
		if a.keptBeside, err = a.UnchangedKeptBeside(t.block); err != nil {
			return err
		}
	}
	a.toErase = append(a.toErase, a.keptBeside[t.id]...)
	return nil
}

// eraseKeptWording takes a wording that two people kept too, and a fork whoever owns it, since its owner may never have had it.
func (a *arrival) eraseKeptWording(erased memory.Memory) error {
	same, err := a.EverSaid(erased.BlockID, erased.Text)
	return lists.FirstError(err, lists.Each(same, func(m memory.Memory) error {
		m, err := a.Opened(m)
		origin := m.Metadata[memory.KeptBeside]
		kept := origin == string(erased.ID) || origin != "" && origin == erased.Metadata[memory.KeptBeside]
		if m.Text == erased.Text && (kept && !memory.IsAnothers(&m) || m.ID == memory.ForkID(erased.Version.ID)) {
			a.toErase = append(a.toErase, m.ID)
		}
		return err
	}))
}

// restrictLikeItsOrigin gives a wording that someone has kept as a memory of its own the user's seal and denials on the first.
func (a *arrival) restrictLikeItsOrigin(m *memory.Memory, isFork bool) error {
	origin := memory.ID(m.Metadata[memory.KeptBeside])
	if isFork {
		loser, err := a.ForkedFrom(m.ID)
		if loser == nil {
			return err
		}
		origin = loser.ID
	}
	if !origin.Valid() {
		return nil
	}
	return a.WithMemory(origin, func(from *memory.Memory) error {
		if from.BlockID != m.BlockID {
			return nil
		}
		from.Visibility, from.Audience = m.Visibility, m.Audience
		return a.Tighten(m.ID, from)
	})
}

// giveWayTo is for a wording that two people have each kept as a memory of its own. The later one's owner has the first replace it.
func (a *arrival) giveWayTo(first *memory.Memory) error {
	origin := first.Metadata[memory.KeptBeside]
	if origin == "" || first.State != memory.Current || first.IsSealed() {
		return nil
	}
	same, err := a.Saying(first.BlockID, first.Text)
	return lists.FirstError(err, lists.Each(same, func(m memory.Memory) error {
		if m.ID <= first.ID || m.Metadata[memory.KeptBeside] != origin || memory.IsAnothers(&m) || m.Pinned || m.Core ||
			!slices.Equal(m.Tags, first.Tags) || !merge.ReachOf(&m).Equal(merge.ReachOf(first)) {
			return nil
		}
		return a.WithMemory(first.ID, func(by *memory.Memory) error { return a.Supersede(&m, by, "its wording was kept twice") })
	}))
}
