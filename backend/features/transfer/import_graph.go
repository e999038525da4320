package transfer

import (
	"slices"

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

func (im *importer) graph() (err error) {
	// An entity is needed unless all that is about it has been left out, forgotten or reworded here.
	needed := map[memory.ID]bool{}
	for _, l := range im.c.Links {
		if _, ofMemory := im.landed[l.From]; l.Type == memory.About && (ofMemory || im.listed[l.From]) {
			needed[l.To] = needed[l.To] || im.inStep(l.From) && im.wanted(l.ID, l.From)
		}
	}
	for i := 0; i < len(im.c.Entities) && err == nil; i++ {
		e := im.c.Entities[i]
		need, linked := needed[e.ID]
		err = im.entity(e, need || !linked && !im.targets[e.BlockID].occupied && len(im.done.LeftOut) == 0)
	}
	for i := 0; i < len(im.c.Links) && err == nil; i++ {
		err = im.link(im.c.Links[i])
	}
	return lists.FirstError(err, im.summaries())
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
	for _, s := range im.c.Summaries {
		ends := sources[s.ID]
		if s.ConversationID != "" {
			ends = append(ends, s.ConversationID)
		}
		if !im.wanted(s.ID, ends...) {
			continue
		}
		s.ConversationID = im.landed[s.ConversationID].id
		if err := im.summary(s, ends); err != nil {
			return err
		}
	}
	return nil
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

func (im *importer) derivations() (err error) {
	for i := 0; i < len(im.c.Derivations) && err == nil; i++ {
		d := im.c.Derivations[i]
		derived, source := im.landed[d.DerivedID], im.landed[d.SourceID]
		if !im.wanted(d.ID, d.DerivedID, d.SourceID) || derived.id == source.id {
			continue
		}
		// A memory that was here already does not come to depend on the bundle's words.
		d.Mention = d.Mention || derived.id != d.DerivedID
		if d.DerivedID, d.SourceID = derived.id, source.id; !source.inStep {
			d.Span = memory.Span{}
		}
		err = im.PutTie(d, !source.fresh)
	}
	for block, target := range im.targets {
		if err == nil && target.occupied {
			err = im.WithholdSummary(block)
		}
	}
	return err
}

func (im *importer) decisions() (err error) {
	for _, c := range im.c.Conflicts {
		if err == nil && im.wanted(c.ID, c.Earlier, c.Later) && im.inStep(c.Earlier, c.Later) {
			err = im.PutConflict(c)
		}
	}
	for _, r := range im.c.Decisions {
		ends := slices.DeleteFunc([]memory.ID{r.Memory, r.Other}, func(id memory.ID) bool { return id == "" })
		twinned := slices.ContainsFunc(ends, func(id memory.ID) bool { return im.landed[id].id != id })
		if err == nil && im.wanted(r.ID, ends...) && !twinned {
			err = im.PutDecision(r)
		}
	}
	return err
}

// bookkeeping takes the runs, strengths and readings of what is new here.
func (im *importer) bookkeeping() (err error) {
	for _, run := range im.c.Ingests {
		if _, had := im.lesser[run.ID]; err == nil && !had {
			err = im.PutIngest(run)
		}
	}
	for _, s := range im.c.Strengths {
		if err == nil && im.landed[s.Item].fresh {
			var here memory.Usage
			if here, err = im.Usage(s.Item); err == nil && here.Uses <= s.Uses {
				err = im.PutUsage(s.Item, memory.Usage{Uses: s.Uses, Feedback: s.Feedback, LastUsed: memory.StoredTime(s.LastUsed)})
			}
		}
	}
	for _, r := range im.c.Readings {
		if err == nil && im.landed[r.Subject].fresh {
			err = im.SetReading(r.Subject, r.Position)
		}
	}
	return err
}
