package vault

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// noteBytes is the length past which a memory is a note, which says many things.
const noteBytes = 500

// reach spreads from what the order names to all that goes with it.
func (p *Plan) reach() error {
	err := inOrder(
		p.loadHomes, p.planScrubs, p.reachNamed, p.reachEntities, p.searchMemories, p.searchMessages,
		p.reachMerged, p.reachDerived, p.reachQuotations, p.settleCuts, p.reachConversations, p.reachSummaries,
	)
	for id := range p.Memories {
		delete(p.MemoriesCut, id)
	}
	p.StillIn = slices.DeleteFunc(setOf(p.StillIn).sorted(), func(id memory.ID) bool {
		return p.Memories[id] != "" || p.Messages[id] != ""
	})
	c := &p.Counts
	c.Memories, c.MemoriesCut, c.Messages, c.MessagesCut = len(p.Memories), len(p.MemoriesCut), len(p.Messages), len(p.MessagesCut)
	c.Conversations, c.Summaries, c.Entities, c.Blocks = len(p.conversations), len(p.Summaries), len(p.entities), len(p.order.blocks)
	return err
}

func (p *Plan) loadHomes() error {
	// What waits in the inbox may belong to any Block.
	inboxes, err := column[memory.ID](p.tx, "SELECT id FROM blocks WHERE lower(name) = ?", memory.InboxBlock)
	maps.Copy(p.within, setOf(inboxes))
	return cmp.Or(err, conversations.each(p.tx, func(c memory.Conversation) error {
		p.homes[c.ID] = c
		return nil
	}, ""))
}

func (p *Plan) planScrubs() error {
	for _, t := range scrubbedTables() {
		name, s := t.tableName(), p.scrubber
		if name == versions.name || len(textColumns[name].scrubbed()) == 0 ||
			s.phrases == nil && (s.wordings == nil || textColumns[name][prose] == "") {
			continue
		}
		if p.fresh {
			s.keep = func(value string) {
				if p.kept[p.vault.keptDigest(value)] = true; !slices.Contains(p.OutOfReach.Setup, name) {
					p.OutOfReach.Setup = append(p.OutOfReach.Setup, name)
				}
			}
		}
		if err := t.planScrub(p, s); err != nil {
			return err
		}
	}
	return nil
}

// reachNamed takes what the order names, and all that is inside that.
func (p *Plan) reachNamed() error {
	blocks := setOf(p.order.blocks)
	p.conversations = setOf(p.order.conversations)
	for id, c := range p.homes {
		if blocks[c.BlockID] {
			p.conversations[id] = true
		}
	}
	return inOrder(
		func() error {
			return lists.Each(p.order.blocks, p.memoriesWhere("WHERE r.memory_id IN (SELECT id FROM memories WHERE block_id = ?)"))
		},
		func() error { return lists.Each(p.order.ingests, p.memoriesWhere("WHERE r.origin_ingest = ?")) },
		func() error {
			return lists.Each(slices.Sorted(maps.Keys(p.order.memories)), func(id string) error { return p.takeMemory(memory.ID(id)) })
		},
		func() error { return lists.Each(p.target.Repeats, p.takeMemory) },
		func() error {
			return lists.Each(p.conversations.sorted(), p.messagesWhere("WHERE r.conversation_id = ?"))
		},
		func() error { return lists.Each(p.order.ingests, p.messagesWhere("WHERE r.ingest = ?")) },
		func() error { return lists.Each(p.order.messages, p.messagesWhere("WHERE r.id = ?")) },
	)
}

func (p *Plan) takeMemory(id memory.ID) error {
	if p.Memories[id] != "" {
		return nil
	}
	return p.memoriesWhere("WHERE r.memory_id = ?")(id)
}

// memoriesWhere takes the memories whose versions a clause selects. It must select all of a memory's versions or none.
func (p *Plan) memoriesWhere(where string) func(memory.ID) error {
	wanted := []string{"memory_id", "block_id", "text", "sealed", "actor", "origin_actor", "origin_source", "origin_ingest"}
	return func(arg memory.ID) error {
		return versions.some(p.tx, wanted, func(m *memory.Memory) error {
			p.Memories[m.ID], p.runs[m.Origin.Ingest], p.writers[string(m.Version.Actor)] = m.BlockID, true, true
			p.sources[m.Origin.Source] = true
			p.Counts.Versions++
			// What the curator drew from a conversation cannot come back without it, and may well be said in another.
			if !p.fresh || m.Origin.Actor == memory.CuratorActor && !p.aimedAtWords() {
				return nil
			}
			opened, err := p.tx.Opened(*m)
			p.bar(p.vault.StatementDigest(opened.Text))
			return err
		}, where+" ORDER BY EXISTS (SELECT 1 FROM memories WHERE head = r.id)", arg)
	}
}

// aimedAtWords says whether it is something said that must go, wherever it is, rather than a place with what is in it.
func (p *Plan) aimedAtWords() bool {
	return p.order.kind == memory.OfMemory || p.order.kind == memory.OfPerson || p.order.kind == memory.OfPhrase
}

func (p *Plan) messagesWhere(where string) func(memory.ID) error {
	return func(arg memory.ID) error {
		return messages.some(p.tx, []string{"id", "conversation_id", "ingest", "turn_key"}, func(m *memory.Message) error {
			p.touchMessage(m, p.Messages)
			return nil
		}, where, arg)
	}
}

// touchMessage adds a message to those that go, or to those that are cut. Its conversation's title may repeat any of it.
func (p *Plan) touchMessage(m *memory.Message, among map[memory.ID]memory.ID) {
	c := p.homes[m.ConversationID]
	among[m.ID], p.runs[m.Ingest], p.writers[string(c.Actor)] = c.BlockID, true, true
	if p.bar(m.Key); !p.untitled[c.ID] {
		p.untitled[c.ID] = true
		p.bar(p.vault.Identity(titleOf(&c)...))
		// An ingest knows it by what becomes of its key.
		conversations.scrub(&c, p.scrubber)
		p.bar(p.vault.Identity(titleOf(&c)...))
	}
}

// titleOf returns the parts of the identity by which a conversation's title is barred.
func titleOf(c *memory.Conversation) []string { return []string{"title", c.Format, c.Key} }

// reachEntities takes the entities that go by a phrase, with the memories that are about them.
func (p *Plan) reachEntities() error {
	named, blocks := setOf(p.order.entities), setOf(p.order.blocks)
	return entities.each(p.tx, func(e memory.Entity) error {
		switch {
		case blocks[e.BlockID]:
			p.entities[e.ID] = true
		case named[e.ID] || p.phrases.In(e.Name):
			p.entities[e.ID] = true
			about, err := column[memory.ID](p.tx, "SELECT from_id FROM links WHERE to_id = ? AND type = 'about'", e.ID)
			if err != nil {
				return err
			}
			return lists.Each(about, p.takeMemory)
		case slices.ContainsFunc(e.Aliases, p.phrases.In):
			p.later(func() error { return p.tx.dropNames(e.ID, p.phrases.In) })
		}
		return nil
	}, "")
}

// searchMemories looks through every version of every memory.
func (p *Plan) searchMemories() error {
	if p.idle() {
		return nil
	}
	treatments, holding := textColumns[versions.name].scrubbed(), set[memory.ID]{}
	var fields []field
	err := versions.some(p.tx, append(slices.Collect(maps.Keys(treatments)), "memory_id",
		"block_id", "text", "sealed"), func(m *memory.Memory) (err error) {
		if p.Memories[m.ID] != "" {
			return nil
		}
		if *m, err = p.tx.Opened(*m); err != nil {
			return err
		}
		if fields == nil {
			fields = versions.fields(m)
		}
		s := p.scrubberIn(m.BlockID)
		if changed, _ := s.fields(treatments, fields); changed || s.holds(m.Text) {
			holding[m.ID] = true
		} else if p.nearly(m.BlockID, m.Text) {
			p.StillIn = append(p.StillIn, m.ID)
		}
		return nil
	}, "")
	if err != nil {
		return err
	}
	return lists.Each(holding.sorted(), p.judgeMemory)
}

// nearly reports whether a text that stays has a phrase inside a longer word, or a wording in another Block.
func (p *Plan) nearly(block memory.ID, text string) bool {
	return p.fresh && (p.partly.In(text) || !p.within[block] && p.wordings.In(text))
}

// isAbout reports whether a memory, as it is now, says something of a phrase.
func (s scrubber) isAbout(m *memory.Memory) bool {
	said := slices.Concat([]string{m.Text, m.Label, m.Scope.User}, m.Tags,
		slices.Collect(maps.Keys(m.Metadata)), slices.Collect(maps.Values(m.Metadata)))
	return slices.ContainsFunc(said, s.phrases.In)
}

// judgeMemory decides about a memory that holds erased words somewhere.
func (p *Plan) judgeMemory(id memory.ID) error {
	history, err := p.tx.OpenedHistory(id)
	if err != nil {
		return err
	}
	now := &history[len(history)-1]
	repeats := p.scrubberIn(now.BlockID).wordings.In(now.Text)
	twin := slices.ContainsFunc(p.targets, func(m memory.Memory) bool {
		return m.Scope == now.Scope && phrase.Fold(m.Text) == phrase.Fold(now.Text)
	})
	switch {
	case p.isAbout(now), repeats && (twin || now.Origin.Actor == memory.CuratorActor):
		return p.takeMemory(id)
	case !repeats || len(now.Text) > noteBytes || p.notes[id] || now.State == memory.Forgotten || p.order.trimmed[string(id)] != "":
		p.MemoriesCut[id] = now.BlockID
		for _, version := range history {
			if p.scrubberIn(version.BlockID).holds(version.Text) {
				p.bar(p.vault.StatementDigest(version.Text))
			}
		}
	default:
		// Cutting would spoil what a person or a client stored, and that is theirs to erase.
		p.StillIn = append(p.StillIn, id)
	}
	return nil
}

// searchMessages notes what must be cut from each message.
func (p *Plan) searchMessages() error {
	if p.idle() {
		return nil
	}
	return messages.some(p.tx, []string{"id", "conversation_id", "speaker", "text"}, func(m *memory.Message) error {
		block := p.homes[m.ConversationID].BlockID
		spans := p.scrubberIn(block).spans(m.Text)
		if p.phrases.In(m.Speaker) {
			spans = []memory.Span{{End: len(m.Text)}}
		}
		left := phrase.Cut(m.Text, spans)
		if p.nearly(block, left) {
			p.StillIn = append(p.StillIn, m.ID)
		}
		if len(spans) == 0 {
			return nil
		}
		p.cuts[m.ID] = spans
		return p.takeDrawnFrom(m, phrase.Empty(left))
	}, "")
}

// takeDrawnFrom takes the memories that rest on a sentence with a phrase, and the curator's that rest mostly on an erased memory's words.
func (p *Plan) takeDrawnFrom(m *memory.Message, emptied bool) error {
	derived, err := p.tx.Derived(m.ID)
	if err != nil {
		return err
	}
	return lists.Each(derived, func(d memory.Derivation) error {
		if d.DerivedKind != memory.MemoryKind || d.Mention {
			return nil
		}
		if p.phrases != nil {
			if emptied || overlap(p.cuts[m.ID], d.Span) > 0 {
				return p.takeMemory(d.DerivedID)
			}
			return nil
		}
		found, err := p.tx.FindMemories(string(d.DerivedID))
		if len(found) > 0 && found[0].Origin.Actor == memory.CuratorActor &&
			2*overlap(p.statements.Find(m.Text), d.Span) > d.Span.End-d.Span.Start {
			return p.takeMemory(d.DerivedID)
		}
		return err
	})
}

// overlap returns the most bytes that one of spans shares with a quotation.
func overlap(spans []memory.Span, quotation memory.Span) (most int) {
	for _, s := range spans {
		most = max(most, min(s.End, quotation.End)-max(s.Start, quotation.Start))
	}
	return most
}

// reachMerged takes the memories that the curator archived for saying the same as one that goes.
func (p *Plan) reachMerged() error {
	if !p.aimedAtWords() {
		return nil
	}
	merges, err := decisions.all(p.tx, "WHERE r.action = ? AND r.undone_at IS NULL AND NOT r.proposed ORDER BY r.rowid DESC",
		memory.ActMerge)
	if err != nil {
		return err
	}
	return lists.Each(merges, func(r memory.CuratorDecision) error {
		if p.Memories[r.Other] == "" {
			return nil
		}
		return p.takeMemory(r.Memory)
	})
}

// eachDerivation visits the derivations of memories, and the echoes of messages.
// One pass over them all is cheaper than a look-up for each of many ids.
func (p *Plan) eachDerivation(visit func(*memory.Derivation)) error {
	return derivations.some(p.tx,
		[]string{"derived_id", "source_kind", "source_id", "span_start", "span_end", "mention", "echo"}, func(d *memory.Derivation) error {
			visit(d)
			return nil
		}, "WHERE r.derived_kind IN ('memory', 'message')")
}

// reachDerived takes the memories that were drawn from what goes. What the user moved out of an erased Block stays.
func (p *Plan) reachDerived() error {
	for p.order.kind != memory.OfBlock {
		drawn := set[memory.ID]{}
		err := p.eachDerivation(func(d *memory.Derivation) {
			if !d.Mention && (p.Memories[d.SourceID] != "" || p.Messages[d.SourceID] != "" && !p.aimedAtWords()) {
				drawn[d.DerivedID] = true
			}
		})
		if err != nil {
			return err
		}
		before := len(p.Memories)
		if err := lists.Each(drawn.sorted(), p.takeMemory); err != nil || len(p.Memories) == before {
			return err
		}
	}
	return nil
}

// reachQuotations cuts the words that said an erased memory.
// Those of a forgotten or restricted one are always cut, or they would show again.
func (p *Plan) reachQuotations() error {
	forgotten, err := column[memory.ID](p.tx, `SELECT id FROM memories WHERE state = 'forgotten'
		UNION SELECT memory_id FROM versions WHERE sealed IS NOT NULL OR denied_clients IS NOT NULL`)
	if err != nil {
		return err
	}
	withheld, said := setOf(forgotten), map[memory.ID][]memory.Span{}
	for _, d := range p.target.Echoes {
		said[d.SourceID] = append(said[d.SourceID], d.Span)
	}
	resembling := map[memory.ID][]memory.Span{}
	err = p.eachDerivation(func(d *memory.Derivation) {
		goes := p.Memories[d.DerivedID] != "" || p.Messages[d.DerivedID] != ""
		switch {
		case !goes || d.SourceKind != memory.MessageKind || p.Messages[d.SourceID] != "":
		case d.Echo == memory.Resembles:
			resembling[d.SourceID] = append(resembling[d.SourceID], d.Span)
		case p.aimedAtWords() || withheld[d.DerivedID] || d.Echo == memory.Restates:
			said[d.SourceID] = append(said[d.SourceID], d.Span)
		}
	})
	if err != nil {
		return err
	}
	err = lists.Each(slices.Sorted(maps.Keys(resembling)), func(id memory.ID) error {
		if len(said[id]) > 0 {
			said[id] = append(said[id], resembling[id]...)
			return nil
		}
		conversation, err := scalar[memory.ID](p.tx, "SELECT conversation_id FROM messages WHERE id = ?", id)
		if conversation != "" {
			p.Resembling[id] = p.homes[conversation].BlockID
		}
		return err
	})
	if err != nil {
		return err
	}
	for id := range p.order.quotations {
		said[memory.ID(id)] = slices.Clip(said[memory.ID(id)])
	}
	return lists.Each(slices.Sorted(maps.Keys(said)), func(id memory.ID) error {
		text, err := scalar[string](p.tx, "SELECT text FROM messages WHERE id = ?", id)
		// An older copy may hold the message from before anything was drawn from it.
		p.cuts[id] = slices.Concat(p.cuts[id], said[id], p.vault.quotationsOf(p.order.quotations[string(id)]).Find(text))
		var digests []string
		for _, span := range said[id] {
			digests = append(digests, phrase.Key(p.vault.Identity).Digests(quoted(text, span), true)...)
		}
		p.order.quotations[string(id)] = strings.Join(digests, "\n")
		return err
	})
}

// settleCuts takes the messages that cutting leaves nothing of.
func (p *Plan) settleCuts() error {
	return lists.Each(slices.Sorted(maps.Keys(p.cuts)), func(id memory.ID) error {
		if len(p.cuts[id]) == 0 || p.Messages[id] != "" {
			return nil
		}
		return messages.each(p.tx, func(m memory.Message) error {
			if phrase.Empty(phrase.Cut(m.Text, p.cuts[id])) {
				p.touchMessage(&m, p.Messages)
				delete(p.order.quotations, string(id))
			} else {
				p.touchMessage(&m, p.MessagesCut)
			}
			return nil
		}, "WHERE r.id = ?", id)
	})
}

// reachConversations takes those that have no message left.
func (p *Plan) reachConversations() error {
	return lists.Each(p.untitled.sorted(), func(id memory.ID) error {
		if p.conversations[id] {
			return nil
		}
		held, err := column[memory.ID](p.tx, "SELECT id FROM messages WHERE conversation_id = ?", id)
		if !slices.ContainsFunc(held, func(m memory.ID) bool { return p.Messages[m] == "" }) {
			p.conversations[id] = true
		}
		return err
	})
}

// reachSummaries takes those that were drawn from anything that goes or is cut, or that hold erased words.
func (p *Plan) reachSummaries() error {
	drawn, blocks := set[memory.ID]{}, setOf(p.order.blocks)
	err := p.tx.query(func(rows *sql.Rows) error {
		var summary, source memory.ID
		err := rows.Scan(&summary, &source)
		drawn[summary] = drawn[summary] || p.Takes(source)
		return err
	}, "SELECT d.derived_id, d.source_id FROM summaries s JOIN derivations d ON d.derived_id = s.id")
	if err != nil {
		return err
	}
	return summaries.each(p.tx, func(s memory.Summary) error {
		in := p.scrubberIn(s.BlockID)
		left := phrase.Cut(s.Text, in.spans(s.Text))
		switch {
		case drawn[s.ID] || blocks[s.BlockID] || p.untitled[s.ConversationID] || p.phrases.In(s.Topic),
			left != s.Text && (s.Actor == memory.CuratorActor || phrase.Empty(left)):
			p.Summaries = append(p.Summaries, s)
		case left != s.Text:
			s.Text = left
			summaries.scrub(&s, in)
			p.later(func() error { return summaries.put(p.tx, &s) })
		}
		return nil
	}, "")
}
