package wire

import (
	"slices"

	"cairn/backend/memory"
)

// A Teller is a part of an answer that holds the words of other records.
type Teller interface {
	TellsOf() []memory.ID
}

// A Searcher is an answer that may have come from a search. Its matches grow stronger, which being listed does not bring.
type Searcher interface {
	Matches() (found []memory.ID, searched bool)
}

// These are the answers with words that NoteGiven could not trace to a record by itself.

func (r Recalled) tellsOf() []memory.ID {
	matches, _ := r.matches()
	return slices.Concat(matches, r.Built.Sources())
}

func (r Recalled) matches() ([]memory.ID, bool) {
	if r.Handoff {
		return nil, true
	}
	found := slices.Clone(r.Built.Items)
	for _, result := range r.Results {
		if !result.InContext {
			found = append(found, result.ID)
		}
	}
	return found, true
}

func (b Briefing) tellsOf() []memory.ID { return b.Found.tellsOf() }

func (b Briefing) matches() ([]memory.ID, bool) {
	if !b.Searched {
		return nil, false
	}
	return b.Found.matches()
}

func (h HandedOff) tellsOf() []memory.ID { return h.Sources }

func (o Opened) tellsOf() []memory.ID { return o.Sources }

func (e BlockExport) tellsOf() []memory.ID { return e.Sources }

func (c ConflictInfo) tellsOf() []memory.ID { return c.Memories }

func (p ProjectInfo) tellsOf() []memory.ID { return []memory.ID{p.Entity} }

func (c ConversationInfo) tellsOf() []memory.ID { return []memory.ID{c.ID, c.Opener} }

func (b BlockInfo) tellsOf() []memory.ID { return idIf(b.Summary, memory.SummaryOf(b.ID)) }

func (b ConnectionBlock) tellsOf() []memory.ID { return idIf(b.Summary, memory.SummaryOf(b.BlockID)) }

func (r Recap) tellsOf() []memory.ID { return idIf(r.Summary, memory.SummaryOf(r.Conversation.ID)) }

func (e Evidence) tellsOf() []memory.ID { return idIf(e.Title, e.ConversationID) }

func (d DecisionInfo) tellsOf() []memory.ID {
	return slices.Concat(idIf(d.Text, d.Memory), idIf(d.OtherText, d.Other))
}

// idIf returns the id of some words, unless there are none.
func idIf(words string, id memory.ID) []memory.ID {
	if words == "" {
		return nil
	}
	return []memory.ID{id}
}
