package transfer

import (
	"maps"
	"slices"

	"cairn/backend/bundle"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// wanted decides about a link, derivation, summary, conflict or decision. All that it refers to must have landed. One that the
// vault has had and removed stays removed, unless this import has brought or changed something that it refers to.
func (im *importer) wanted(id memory.ID, ends ...memory.ID) bool {
	held, had := im.lesser[id]
	fresh := false
	for _, end := range ends {
		l, ok := im.landed[end]
		if !ok {
			return false
		}
		fresh = fresh || l.fresh
	}
	return !held && (fresh || !had)
}

// inStep reports whether records are here as the bundle has them, and in one Block.
func (im *importer) inStep(ids ...memory.ID) bool {
	return !slices.ContainsFunc(ids, func(id memory.ID) bool {
		return !im.landed[id].inStep || im.landed[id].block != im.landed[ids[0]].block
	})
}

func (im *importer) entities() error {
	// An entity is needed unless all that is about it has been left out, forgotten or reworded here.
	needed := map[memory.ID]bool{}
	for _, l := range im.c.Links {
		if _, ofMemory := im.landed[l.From]; l.Type == memory.About && (ofMemory || im.listed[l.From]) {
			needed[l.To] = needed[l.To] || im.inStep(l.From) && im.wanted(l.ID, l.From)
		}
	}
	return lists.Each(im.c.Entities, func(e memory.Entity) error {
		need, linked := needed[e.ID]
		return im.entity(e, need || !linked && !im.targets[e.BlockID].occupied && len(im.done.LeftOut) == 0)
	})
}

func (im *importer) entity(e memory.Entity, needed bool) error {
	block, held, err := im.held("entity", e.ID)
	if err != nil || held && block != e.BlockID {
		return err
	}
	here := landing{id: e.ID, block: e.BlockID, inStep: true}
	if !held && im.targets[e.BlockID].occupied {
		var same []memory.Entity
		if same, err = im.FindEntities(e.BlockID, e.Name); len(same) > 0 {
			here.id, held = same[0].ID, true
		}
	}
	if err != nil || !held && !needed {
		return err
	}
	if here.fresh = !held; here.fresh {
		err = im.PutEntity(e)
	}
	im.landed[e.ID] = here
	return err
}

func (im *importer) links() error { return lists.Each(im.c.Links, im.link) }

func (im *importer) link(l memory.Link) error {
	from, to := im.landed[l.From], im.landed[l.To]
	// What a person linked stays linked through an edit. What the curator linked does not.
	holds := im.inStep(l.From, l.To) || l.Actor != memory.CuratorActor && from.block == to.block
	if !holds || !im.wanted(l.ID, l.From, l.To) {
		return nil
	}
	if _, _, err := im.held("link", l.ID); err != nil {
		return err
	}
	if l.From, l.To = from.id, to.id; !from.fresh && !to.fresh {
		links, err := im.Links(l.From)
		if err != nil || slices.ContainsFunc(links, func(other memory.Link) bool {
			return other.To == l.To && other.Type == l.Type && other.Label == l.Label
		}) {
			return err
		}
	}
	im.landed[l.ID] = landing{l.ID, from.block, true, true}
	return im.PutLink(l)
}

func (im *importer) summaries() error {
	sources := map[memory.ID][]memory.ID{}
	for _, d := range im.c.Derivations {
		if d.DerivedKind == memory.SummaryKind {
			sources[d.DerivedID] = append(sources[d.DerivedID], d.SourceID)
		}
	}
	return lists.Each(im.c.Summaries, func(s memory.Summary) error {
		ends := sources[s.ID]
		if s.ConversationID != "" {
			ends = append(ends, s.ConversationID)
		}
		if !im.wanted(s.ID, ends...) {
			return nil
		}
		s.ConversationID = im.landed[s.ConversationID].id
		return im.summary(s, ends)
	})
}

// summary leaves a Block that held something its own summaries, unless it is being replaced.
func (im *importer) summary(s memory.Summary, ends []memory.ID) error {
	if _, _, err := im.held("summary", s.ID); err != nil {
		return err
	}
	if im.targets[s.BlockID].occupied || len(im.forgetting) > 0 {
		own, ownErr := im.Summary(s.BlockID, s.ConversationID)
		visible, err := im.WithoutWithheld(s.BlockID, s.Text)
		taken := (own.ID != "" || s.Topic != "") && im.opts.Mode != wire.Replace
		if err := lists.FirstError(ownErr, err); err != nil || taken || visible != s.Text || !im.inStep(ends...) {
			return err
		}
	}
	im.landed[s.ID] = landing{s.ID, s.BlockID, true, true}
	return im.PutSummary(s)
}

func (im *importer) derivations() error {
	if err := lists.Each(im.c.Derivations, im.derivation); err != nil {
		return err
	}
	occupied := slices.DeleteFunc(slices.Collect(maps.Keys(im.targets)), func(id memory.ID) bool { return !im.targets[id].occupied })
	return lists.Each(occupied, im.WithholdSummary)
}

func (im *importer) derivation(d memory.Derivation) error {
	derived, source := im.landed[d.DerivedID], im.landed[d.SourceID]
	if !im.wanted(d.ID, d.DerivedID, d.SourceID) || derived.id == source.id {
		return nil
	}
	// A memory that was here already does not come to depend on the bundle's words.
	d.Mention = d.Mention || derived.id != d.DerivedID
	if d.DerivedID, d.SourceID = derived.id, source.id; !source.inStep {
		d.Span = memory.Span{}
	}
	return im.PutTie(d, !source.fresh)
}

func (im *importer) conflicts() error {
	bundle.Keep(&im.c.Conflicts, func(c *memory.Conflict) bool {
		return im.wanted(c.ID, c.Earlier, c.Later) && im.inStep(c.Earlier, c.Later)
	})
	return lists.Each(im.c.Conflicts, im.PutConflict)
}

func (im *importer) decisions() error {
	bundle.Keep(&im.c.Decisions, func(d *memory.CuratorDecision) bool {
		ends := slices.DeleteFunc([]memory.ID{d.Memory, d.Other}, func(id memory.ID) bool { return id == "" })
		twinned := slices.ContainsFunc(ends, func(id memory.ID) bool { return im.landed[id].id != id })
		return im.wanted(d.ID, ends...) && !twinned
	})
	return lists.Each(im.c.Decisions, im.PutDecision)
}

func (im *importer) ingests() error {
	bundle.Keep(&im.c.Ingests, func(run *memory.Ingest) bool {
		_, had := im.lesser[run.ID]
		return !had
	})
	return lists.Each(im.c.Ingests, im.PutIngest)
}

func (im *importer) strengths() error {
	for _, s := range im.c.Strengths {
		if !im.landed[s.Item].fresh {
			continue
		}
		here, err := im.Usage(s.Item)
		if err == nil && here.Uses <= s.Uses {
			err = im.PutUsage(s.Item, memory.Usage{Uses: s.Uses, Feedback: s.Feedback, LastUsed: memory.StoredTime(s.LastUsed)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readings() error {
	bundle.Keep(&im.c.Readings, func(r *memory.Reading) bool { return im.landed[r.Subject].fresh })
	return lists.Each(im.c.Readings, func(r memory.Reading) error { return im.SetReading(r.Subject, r.Position) })
}
