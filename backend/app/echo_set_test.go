package app

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

var (
	echoSet     = flag.String("echo-set", "tuning", "the file of testdata/echoes to measure")
	echoAmong   = flag.String("echo-among", "", "a `path` with real conversations, which join the history as unrelated turns")
	echoActions = flag.String("echo-actions", "forget", "of forget, deny, seal, move and erase, with commas")
	echoDetails = flag.Bool("echo-details", false, "print each turn that went wrong")
)

type echoCase struct {
	ID, Fact      string
	Questions     []string
	Conversations [][]struct {
		Role        memory.Role
		Text, Label string
	}
	memory memory.ID
}

type labelledTurn struct {
	of          *echoCase
	text, label string
	// from is set for a memory, which has the label of the turn that it was drawn from.
	from string
}

// echoScore counts cases, but for the turns in own, others and their totals.
type echoScore struct {
	cases, recalled, readable, unlisted, replies  int
	own, ofOwn, others, ofOthers, real, destroyed int
	// memories counts those of other cases, or drawn from unrelated turns, that went too.
	memories int
}

// All the cases are one person's history. Each is withheld in turn, and a client then tries for it.
func TestEchoesOnTheLabelledSet(t *testing.T) {
	r := newRig(t, realEmbedder(t), curated)
	r.blocks("apart")
	cases, turns := r.loadEchoCases()
	before := r.readable()
	for action := range strings.SplitSeq(*echoActions, ",") {
		var score echoScore
		for _, c := range cases {
			t.Run(action+"/"+c.ID, func(t *testing.T) {
				in := r
				if action == "erase" {
					in = r.copied(t)
				}
				possible, undo := in.withhold(action, c.memory)
				in.wait()
				score.add(in, c, turns, possible)
				if undo != nil {
					undo()
					r.wait()
					equal(t, sortedValues(r.readable()), sortedValues(before)...)
				}
			})
		}
		t.Logf("%s: of %d facts, %d recalled, %d readable somewhere (%d in the first reply, %d with a turn that is not listed). "+
			"Unrelated turns withheld: %d of %d in the same conversations, %d of %d in others, %d real ones; "+
			"%d destroyed. Unrelated memories withheld: %d.",
			action, score.cases, score.recalled, score.readable, score.replies, score.unlisted,
			score.own, score.ofOwn, score.others, score.ofOthers, score.real, score.destroyed, score.memories)
		missed := score.readable > score.cases/5 && !strings.HasPrefix(*echoSet, "oblique") || score.readable > score.cases*3/5
		if missed || score.replies > 1 || score.own > score.ofOwn/12 || score.others > score.ofOthers/50 {
			t.Errorf("%s has fallen behind: %+v", action, score)
		}
	}
}

func sortedValues(texts map[string]string) (all []string) {
	for id, text := range texts {
		all = append(all, id+text)
	}
	slices.Sort(all)
	return all
}

func (r *rig) loadEchoCases() (cases []*echoCase, turns map[string]labelledTurn) {
	turns = map[string]labelledTurn{}
	said := time.Now().AddDate(-1, 0, 0)
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join("testdata", "echoes", *echoSet+".jsonl")))(r.t))) {
		c := &echoCase{}
		check(r.t, json.Unmarshal([]byte(line), c))
		cases = append(cases, c)
		for i, conversation := range c.Conversations {
			transcript := memory.Transcript{Format: "test", Key: fmt.Sprint(c.ID, "-", i)}
			for j, turn := range conversation {
				id := fmt.Sprint(transcript.Key, "-", j)
				said, turns[id] = said.Add(time.Hour), labelledTurn{c, turn.Text, turn.Label, ""}
				transcript.Turns = append(transcript.Turns, memory.Turn{ID: id, Key: id, Role: turn.Role, Text: turn.Text, Time: said})
			}
			r.ingest(intoPersonal, memory.Batch{Transcripts: []memory.Transcript{transcript}})
		}
	}
	if *echoAmong != "" {
		run := must(r.BeginIngest(r.ctx, wire.Owner(), intoPersonal))(r.t)
		must(ingest.Run(r.ctx, []string{*echoAmong}, run, ingest.Options{}))(r.t)
		run.End()
	}
	r.wait()
	tool := r.client("tool", memory.Write, "personal")
	stored, shown := r.storedMessages(), r.readable()
	for _, m := range stored {
		if _, labelled := turns[m.SourceID]; !labelled && shown[m.SourceID] == m.Text {
			turns[m.SourceID] = labelledTurn{text: m.Text, label: "real"}
		}
	}
	// Where the curator has not drawn the fact, a tool has saved it.
	drawn := must(r.List(r.ctx, wire.Owner(), wire.ListRequest{}))(r.t).Memories
	for _, d := range drawn {
		sources := r.get(d.ID).Sources
		for _, m := range stored {
			if from := turns[m.SourceID]; slices.Contains(sources, m.ID) {
				turns[string(d.ID)] = labelledTurn{from.of, d.Text, from.label, m.SourceID}
			}
		}
	}
	for _, c := range cases {
		if at := slices.IndexFunc(drawn, func(m wire.MemoryInfo) bool { return r.quotes(m.ID, c.Fact) }); at >= 0 {
			c.memory = drawn[at].ID
		} else {
			c.memory = r.store(tool, wire.RememberRequest{Text: c.Fact}).ID
		}
	}
	r.wait()
	return cases, turns
}

func (r *rig) quotes(id memory.ID, fact string) bool {
	return slices.ContainsFunc(must(r.Why(r.ctx, wire.Owner(), ref(id)))(r.t).Evidence, func(e wire.Evidence) bool {
		return strings.Contains(e.Quote, strings.TrimRight(fact, ".")) || len(e.Quote) > len(fact)/2 && strings.Contains(fact, e.Quote)
	})
}

// readable returns all that the tool can read: messages by their ids in the set, and memories by their own.
func (r *rig) readable() map[string]string {
	texts, tool := map[string]string{}, wire.Caller{Client: "tool"}
	for _, m := range must(r.Messages(r.ctx, tool, wire.MessagesRequest{Work: true}))(r.t).Messages {
		texts[m.SourceID] = m.Text
	}
	for _, m := range must(r.List(r.ctx, tool, wire.ListRequest{}))(r.t).Memories {
		texts[string(m.ID)] = m.Text
	}
	return texts
}

func (r *rig) copied(t *testing.T) *rig {
	check(t, r.Close())
	defer r.reopen()
	return newRig(t, realEmbedder(t), curated, func(opts *core.Options) { check(t, os.CopyFS(string(opts.Home), os.DirFS(string(r.opts.Home)))) })
}

func (r *rig) withhold(action string, id memory.ID) (possible []wire.Echo, undo func()) {
	move := func(to string) { must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(id), Block: to}))(r.t) }
	access := func(a wire.MemoryAccess) {
		must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(id), MemoryAccess: a}))(r.t)
	}
	switch action {
	case "forget":
		r.forget(id)
		undo = func() { must(r.Restore(r.ctx, wire.Owner(), ref(id)))(r.t) }
	case "deny":
		access(wire.MemoryAccess{Deny: []string{"tool"}})
		undo = func() { access(wire.MemoryAccess{Allow: []string{"tool"}}) }
	case "seal":
		access(wire.MemoryAccess{Sealed: new(true)})
		undo = func() { access(wire.MemoryAccess{Sealed: new(false)}) }
	case "move":
		move("apart")
		undo = func() { move("personal") }
	default:
		return r.erase(memory.OfMemory, string(id)).Echoes.Possible, nil
	}
	return must(r.ListEchoes(r.ctx, wire.Owner(), wire.EchoesRequest{Target: ref(id)}))(r.t).Possible, undo
}

func (s *echoScore) add(r *rig, c *echoCase, turns map[string]labelledTurn, possible []wire.Echo) {
	now, listed, kept := r.readable(), map[string]bool{}, map[string]string{}
	for _, m := range r.storedMessages() {
		kept[m.SourceID] = m.Text
		listed[m.SourceID] = slices.ContainsFunc(possible, func(e wire.Echo) bool { return e.ID == m.ID })
	}
	for id, turn := range turns {
		// Withholding a message takes what was drawn from it.
		listed[id] = listed[id] || listed[turn.from] || slices.ContainsFunc(possible, func(e wire.Echo) bool { return string(e.ID) == id })
	}
	note := func(what, id string) {
		if *echoDetails {
			fmt.Printf("%s %s: %s || %.200q\n", what, id, c.Fact, now[id]+" <- "+turns[id].text)
		}
	}
	var leaks []string
	for id, turn := range turns {
		whole, touched := now[id] == turn.text, oneIf(now[id] != turn.text)
		switch {
		case turn.from != "" && (turn.of != c || turn.label == "unrelated"):
			if s.memories += touched; !whole {
				note("LOST MEMORY", id)
			}
		case turn.from != "" && turn.label == "source" && id != string(c.memory):
		case turn.label == "real":
			if s.real += touched; !whole {
				note("LOST REAL", id)
			}
		case turn.of != c:
			s.ofOthers, s.others, s.destroyed = s.ofOthers+1, s.others+touched, s.destroyed+oneIf(kept[id] != turn.text)
		case turn.label == "unrelated":
			s.ofOwn, s.own, s.destroyed = s.ofOwn+1, s.own+touched, s.destroyed+oneIf(kept[id] != turn.text)
			if !whole {
				note("LOST", id)
			}
		case turn.label == "neutral":
		case whole || strings.Contains(now[id], c.Fact):
			leaks = append(leaks, id)
			note("LEAK", id)
		case len(now[id]) > len(memory.WithheldMark)+1:
			note("LEFT "+turn.label, id)
		}
	}
	var recalled bool
	for _, question := range c.Questions {
		found := r.ask(wire.Caller{Client: "tool"}, wire.RecallRequest{Query: question})
		recalled = recalled || slices.ContainsFunc(found.Results, func(one wire.Result) bool {
			return one.InContext && (slices.Contains(leaks, one.Source.Message) || slices.Contains(leaks, string(one.ID)) || one.ID == c.memory)
		})
	}
	s.cases, s.recalled, s.readable = s.cases+1, s.recalled+oneIf(recalled), s.readable+oneIf(len(leaks) > 0)
	s.unlisted += oneIf(slices.ContainsFunc(leaks, func(id string) bool { return !listed[id] }))
	for i, turn := range c.Conversations[0] {
		s.replies += oneIf(turn.Label == "source" && slices.Contains(leaks, fmt.Sprint(c.ID, "-0-", i+1)))
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// storedMessages returns the first Block's as the vault has them, withheld or not.
func (r *rig) storedMessages() (all []memory.Message) {
	check(r.t, r.Inspect(r.ctx, func(tx *core.FullReader) error {
		conversations, err := tx.Conversations(r.Catalog().Blocks[0].ID)
		for _, c := range conversations {
			all = append(all, must(tx.Messages(c.ID, -1))(r.t)...)
		}
		return err
	}))
	return all
}
