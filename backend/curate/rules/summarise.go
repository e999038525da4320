package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

// maxSummaryLines bounds the statements that are compared with one another.
const maxSummaryLines = 120

type summaryLine struct {
	statement curate.Statement
	position  int
	weight    float64
}

// Summarise keeps the most important statements, one a line and oldest first. The previous summary's lines
// compete with the new ones, and a line that a later one replaces or repeats is left out.
func (curator) Summarise(ctx context.Context, digest curate.Digest) (string, error) {
	lines := summaryLines(digest)
	slices.SortStableFunc(lines, func(a, b summaryLine) int { return cmp.Compare(b.weight, a.weight) })
	frames := make([]*frame, len(lines))
	for i, line := range lines {
		frames[i] = newFrame(line.statement)
	}
	var kept []summaryLine
	left := digest.Tokens
	for i, line := range lines[:min(len(lines), maxSummaryLines)] {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		cost := recall.Tokens(line.statement.Text + "\n")
		if cost <= left && !isOvertaken(i, lines, frames) {
			kept, left = append(kept, line), left-cost
		}
	}
	slices.SortFunc(kept, func(a, b summaryLine) int { return cmp.Compare(a.position, b.position) })
	texts := make([]string, len(kept))
	for i, line := range kept {
		texts[i] = line.statement.Text
	}
	return strings.Join(texts, "\n"), nil
}

func isOvertaken(i int, lines []summaryLine, frames []*frame) bool {
	for j, other := range lines {
		related := frames[i].attribute.Found() && frames[j].attribute.Found() ||
			slices.ContainsFunc(frames[i].all, func(t term) bool { return frames[j].all.has(t.stem) })
		if other.position > lines[i].position && related {
			if finding := compare(frames[i], frames[j]).Finding; finding != curate.Compatible && finding != curate.Doubtful {
				return true
			}
		}
	}
	return false
}

func summaryLines(digest curate.Digest) []summaryLine {
	var statements []curate.Statement
	for line := range strings.Lines(digest.Previous) {
		// A model's summary is a paragraph, which competes sentence by sentence.
		if len(line) > curate.MaxCandidateBytes/2 {
			line = strings.NewReplacer(". ", ".\n", "。", "。\n").Replace(line)
		}
		for sentence := range strings.Lines(line) {
			statements = append(statements, curate.Statement{Text: strings.TrimPrefix(sentence, "- ")})
		}
	}
	statements = append(statements, digest.Statements...)
	var lines []summaryLine
	for i, s := range statements {
		s.Text = strings.Join(strings.Fields(s.Text), " ")
		if len(s.Text) > curate.MaxCandidateBytes {
			s.Text = memory.Head(s.Text, curate.MaxCandidateBytes/2) + "…"
		}
		if s.Text != "" {
			s.Type = cmp.Or(s.Type, TypeOf(s.Text))
			recency := 0.25 * float64(i) / float64(len(statements))
			lines = append(lines, summaryLine{s, i, importance(prose.Words(s.Text), s.Type) + recency})
		}
	}
	return lines
}
