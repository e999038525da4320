package eval

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

// Cases are those that a curator may be trained on.
type Cases struct {
	Pairs         []TuningPair
	Conversations []TuningConversation
}

// A TuningPair is two statements, and the folder that they are from.
type TuningPair struct {
	Earlier, Later curate.Statement
	Update         bool
	Source         string
}

// A TuningConversation is a passage with its labels.
type TuningConversation struct {
	Passage curate.Passage
	// Worth is 1 for a memory that states a fact, 0.5 for a marginal one and 0 for junk.
	Worth func(curate.Candidate) float64
}

// TuningCases reads the tuning half and the further batches from the sets folder, and never the held-out half.
func TuningCases(folder fs.FS) (Cases, error) {
	var cases Cases
	tuning, _ := fs.Glob(folder, "tuning/*.txt")
	further, _ := fs.Glob(folder, "further/*.txt")
	for _, name := range slices.Concat(tuning, further) {
		batch, err := readBatch(folder, name)
		if err != nil {
			return Cases{}, err
		}
		for _, p := range batch.pairs {
			cases.Pairs = append(cases.Pairs, TuningPair{p.earlier, p.later, p.label == labelUpdate, path.Dir(name)})
		}
		for _, c := range batch.conversations {
			cases.Conversations = append(cases.Conversations, TuningConversation{c.passage, c.worth})
		}
	}
	return cases, nil
}

func (c conversation) worth(m curate.Candidate) float64 {
	switch {
	case anyMatches(c.facts, m):
		return 1
	case anyMatches(c.marginal, m):
		return 0.5
	}
	return 0
}

func readBatch(folder fs.FS, name string) (batch set, err error) {
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return batch, err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	switch base := path.Base(name); {
	case strings.HasPrefix(base, "pairs"):
		batch.pairs, err = parsePairs(text)
	case strings.HasPrefix(base, "turns"):
		batch.conversations = parseTurns(text)
	default:
		batch.conversations, err = parseConversations(text)
	}
	return batch, err
}

// parseTurns makes each line the user's second turn of a conversation. Anything drawn from a "+" line is found, and
// anything from a "-" line is junk.
func parseTurns(text string) (all []conversation) {
	project, said := "", time.Date(2025, time.May, 14, 10, 0, 0, 0, time.UTC)
	for line := range strings.Lines(text) {
		mark, turn, _ := strings.Cut(strings.TrimSpace(line), " ")
		if mark == "==" {
			project = strings.TrimPrefix(turn, "no project")
		} else if mark != "" {
			c := conversation{name: turn, passage: curate.Passage{Project: project, Turns: []curate.Turn{
				{Role: memory.User, Time: said, Text: "hello"},
				{Role: memory.Assistant, Time: said, Text: "Hello."},
				{Role: memory.User, Time: said, Text: turn},
			}}}
			if mark == "+" {
				c.facts = []claim{{wording: turn}}
			}
			all = append(all, c)
		}
	}
	return all
}
