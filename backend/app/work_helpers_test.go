package app

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/project/projecttest"
	"cairn/backend/wire"
)

func repository(t *testing.T, name string) string {
	t.Helper()
	return projecttest.Repository(t, projecttest.Folder(t), name)
}

// worked returns a conversation of some hours ago, on the branch main. A turn that starts with "> " is the user's,
// and one with "$ " is work.
func worked(key, folder string, hoursAgo int, turns ...string) memory.Batch {
	t, request := memory.Transcript{Format: "test", Key: key, Folder: folder}, ""
	start := time.Now().Add(-time.Duration(hoursAgo) * time.Hour)
	for i, text := range turns {
		turn := memory.Turn{Key: fmt.Sprint(key, i), Role: memory.Assistant, Branch: "main", Time: start.Add(time.Duration(i) * time.Second)}
		if rest, typed := strings.CutPrefix(text, "> "); typed {
			turn.Role, turn.Text, request = memory.User, rest, turn.Key
		} else if turn.Text, turn.Work = strings.CutPrefix(text, "$ "); turn.Work {
			turn.Request = request
		}
		t.Turns = append(t.Turns, turn)
	}
	return memory.Batch{Transcripts: []memory.Transcript{t}}
}

// withoutWork returns a conversation as the release before episodes read it.
func withoutWork(batch memory.Batch) memory.Batch {
	t := batch.Transcripts[0]
	t.Turns = slices.DeleteFunc(slices.Clone(t.Turns), func(turn memory.Turn) bool { return turn.Work })
	return memory.Batch{Transcripts: []memory.Transcript{t}}
}

func coupons(folder string) memory.Batch {
	return worked("coupons", folder, 5,
		"> Add coupon codes to the cart page", "$ Changed: cart.py\nRan: make quillwort", "Coupons apply at checkout.")
}

func (r *rig) keep(batches ...memory.Batch) wire.Tally {
	r.t.Helper()
	return r.ingest(wire.IngestOptions{Block: "personal"}, batches...)
}

// toolIn returns a client that is working in a folder, and may write to personal.
func (r *rig) toolIn(folder string) wire.Caller {
	r.t.Helper()
	tool := r.client("editor", memory.Write, "personal")
	tool.Folders = []string{folder}
	return tool
}

func (r *rig) handoff(caller wire.Caller) string {
	r.t.Helper()
	return must(r.Handoff(r.ctx, caller, wire.HandoffRequest{}))(r.t).Context
}

func (r *rig) opens(caller wire.Caller, id memory.ID) string {
	r.t.Helper()
	return must(r.OpenItem(r.ctx, caller, wire.OpenRequest{Target: ref(id)}))(r.t).Context
}

func (r *rig) recalls(caller wire.Caller, query string) string {
	r.t.Helper()
	return r.ask(caller, wire.RecallRequest{Query: query}).Context
}

// turn returns the id of the message or work that has some words.
func (r *rig) turn(words string) memory.ID {
	r.t.Helper()
	for _, result := range r.ask(wire.Owner(), wire.RecallRequest{Query: words, Only: "messages"}).Results {
		if strings.Contains(result.Text, words) {
			return result.ID
		}
	}
	r.t.Fatalf("no message has %q", words)
	return ""
}

// told returns all that a caller can get of the conversation coupons.
func (r *rig) told(caller wire.Caller) string {
	r.t.Helper()
	return r.handoff(caller) + r.recalls(caller, "which command makes the coupon codes?") + r.opens(caller, r.turn("at checkout"))
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest, found := text, false
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found || strings.Count(text, part) != 1 {
			t.Fatalf("want %q once each, in that order, in:\n%s", parts, text)
		}
	}
}
