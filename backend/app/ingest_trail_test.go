package app

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestAPasswordIsKnownAgainInALaterBatchOfItsConversation(t *testing.T) {
	r := newRig(t)
	turns := chat("c", "", "Connect to staging", "What is its password?", "Vm47!tulip", "Ran: dbtool ana Vm47!tulip", "Was Vm47!tulip right?")
	all := turns.Transcripts[0].Turns
	for i := range all {
		all[i].Role = []memory.Role{memory.User, memory.Assistant}[i%2]
		turns.Transcripts[0].Turns = all[i : i+1]
		r.ingest(wire.IngestOptions{Block: "personal"}, turns)
		r.restart()
	}
	const gone = "[redacted:password]"
	equal(t, r.said("personal"), "Connect to staging", "What is its password?", gone, "Ran: dbtool ana "+gone, "Was "+gone+" right?")

	// Or another conversation could test guesses at it.
	equal(t, slices.Collect(maps.Keys(r.ingest(wire.IngestOptions{Block: "personal"}, chat("d", "", "Is it Vm47!tulip then?")).Redacted)))
}

func TestAReplyAboutWorkInAnExcludedFolderIsNotStored(t *testing.T) {
	r, root := newRig(t), t.TempDir()
	hr := filepath.Join(root, "hr")
	check(t, os.Mkdir(hr, 0o700))
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: hr, Exclude: true}))(t)
	for i, turn := range []memory.Turn{
		{Role: memory.User, Text: "Apply the review"},
		{Role: memory.Assistant, Text: "Changed: hr/pay.md", Work: true, Folders: []string{hr}},
		{Role: memory.Assistant, Text: "Noor now earns 90,000"},
		{Role: memory.User, Text: "Now the footer"},
		{Role: memory.Assistant, Text: "The footer is blue"},
	} {
		turn.Key = strconv.Itoa(i)
		batch := chat("c", root)
		batch.Transcripts[0].Turns = []memory.Turn{turn}
		r.ingest(wire.IngestOptions{Block: "personal"}, batch)
	}
	equal(t, r.said("personal"), "Apply the review", "Now the footer", "The footer is blue")
}
