package service

import (
	"slices"
	"strings"

	"cairn/backend/memory"
)

// restrict gives one memory a restriction.
func (e *edit) restrict(m *memory.Memory, r memory.Restriction, reason string) error {
	was := m.Restriction()
	if r.Equal(was) {
		return nil
	}
	change := memory.AccessSet
	var err error
	switch {
	case r.Sealed && !was.Sealed:
		change, err = memory.SealSet, e.tx.Seal(m.ID)
	case was.Sealed && !r.Sealed:
		change, err = memory.SealLifted, e.tx.Unseal(m.ID)
	}
	if err != nil {
		return err
	}
	err = e.withMemory(m.ID, func(now *memory.Memory) error {
		*m = *now
		m.DeniedClients = r.Denied
		return e.save(m, change, reason)
	})
	// A seal changes the versions in place, so that save sees no difference.
	e.rewatch(m.ID)
	e.restrictions.changed = append(e.restrictions.changed, m.ID)
	if err == nil && was.Sealed && !r.Sealed && m.State == memory.Current {
		err = firstError(e.queueResolve(m), e.queueMining(m, m.Text))
	}
	return firstError(err, e.takeOutOfReach(m))
}

// takeOutOfReach brings up to date what came of a memory and has no restriction of its own: quotations, summaries, names and vectors.
func (e *edit) takeOutOfReach(m *memory.Memory) error {
	if err := e.refreshSources(m.ID); err != nil || !m.IsRestricted() {
		return err
	}
	if err := firstError(e.dropSummariesFrom(m.ID), e.pruneNames(m)); err != nil || !m.IsSealed() {
		return err
	}
	return firstError(e.tx.RemoveVector(m.BlockID, m.ID), e.tx.Disentangle(m.ID))
}

// dropSummariesFrom removes the curator's summaries that were drawn from a memory. It writes them again without.
func (e *edit) dropSummariesFrom(id memory.ID) error {
	drawn, err := e.SummariesFrom(id)
	if err != nil {
		return err
	}
	if err := e.rebuildSummariesOf(id); err != nil {
		return err
	}
	return each(drawn, func(summary memory.Summary) error {
		if e.touch(summary.BlockID); summary.Actor != memory.CuratorActor {
			return nil
		}
		summary.Text = ""
		return e.tx.PutSummary(summary)
	})
}

// pruneNames takes from a restricted memory's entities the names that no open memory uses. Asking by one would find the others.
func (e *edit) pruneNames(m *memory.Memory) error {
	links, err := e.Links(m.ID)
	for _, link := range links {
		if link.Type != memory.About || !m.IsRestricted() {
			continue
		}
		found, findErr := e.FindEntities(m.BlockID, string(link.To))
		about, err := e.MemoriesAbout(link.To)
		if err := firstError(findErr, err); err != nil {
			return err
		}
		for _, entity := range found {
			names := slices.DeleteFunc(append([]string{entity.Name}, entity.Aliases...), func(name string) bool {
				return !slices.ContainsFunc(about, func(other memory.Memory) bool {
					return !other.IsRestricted() && strings.Contains(memory.NameKey(other.Text), memory.NameKey(name))
				})
			})
			if len(names) == 0 {
				names = []string{entity.Name}
			}
			if len(names) <= len(entity.Aliases) {
				entity.Name, entity.Aliases = names[0], names[1:]
				err = e.tx.RenameEntity(entity)
			}
		}
		if err != nil {
			return err
		}
	}
	return err
}
