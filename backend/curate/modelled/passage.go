package modelled

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

// These keep one question within a local model's context, in any script.
const (
	windowBytes  = 4000
	contextBytes = 2000
	summaryBytes = 1200
	// partBytes is the most of a turn that goes on one line.
	partBytes = 1500
)

// A line is a turn, or part of one, as the model sees it.
type line struct {
	text       string
	isNew, own bool // own lines are the user's
}

// questionsAbout returns one question for each window of new turns that has words of the user's.
func questionsAbout(passage curate.Passage) []string {
	lines := linesOf(passage)
	var questions []string
	for start := slices.IndexFunc(lines, func(l line) bool { return l.isNew }); start >= 0 && start < len(lines); {
		end := start + 1
		for size := len(lines[start].text); end < len(lines) && size+len(lines[end].text) <= windowBytes; end++ {
			size += len(lines[end].text)
		}
		from := start
		for size := 0; from > 0 && size+len(lines[from-1].text) <= contextBytes; from-- {
			size += len(lines[from-1].text)
		}
		if slices.ContainsFunc(lines[start:end], func(l line) bool { return l.own }) {
			questions = append(questions, question(passage, lines[from:start], lines[start:end]))
		}
		start = end
	}
	return questions
}

func question(passage curate.Passage, earlier, fresh []line) string {
	var out strings.Builder
	if passage.Project != "" {
		fmt.Fprintf(&out, "Project: %s\n", quoted(passage.Project))
	}
	if passage.Summary != "" {
		fmt.Fprintf(&out, "Summary so far: %s\n", quoted(shortened(passage.Summary, summaryBytes)))
	}
	if len(earlier) > 0 {
		out.WriteString("Earlier turns:\n")
	}
	for _, l := range earlier {
		out.WriteString(l.text + "\n")
	}
	out.WriteString("NEW turns:")
	for _, l := range fresh {
		out.WriteString("\n" + l.text)
	}
	return out.String()
}

// linesOf keeps every word of the user's. An assistant's turn is only context, so its two ends will do.
func linesOf(passage curate.Passage) []line {
	var lines []line
	for i, turn := range passage.Turns {
		label := fmt.Sprintf("[%d] %s", i, turn.Role)
		if turn.Speaker != "" {
			label += " " + quoted(turn.Speaker)
		}
		if !turn.Time.IsZero() {
			label += turn.Time.Format(", Monday 2006-01-02")
		}
		own := turn.Role == memory.User
		parts := []string{shortened(turn.Text, partBytes)}
		if own {
			parts = partsOf(turn.Text)
		}
		for _, part := range parts {
			lines = append(lines, line{text: label + ": " + quoted(part), isNew: i >= passage.New, own: own})
		}
	}
	return lines
}

func partsOf(text string) []string {
	var parts []string
	for len(text) > partBytes {
		end := partEnd(text)
		parts, text = append(parts, text[:end]), text[end:]
	}
	if strings.TrimSpace(text) != "" {
		parts = append(parts, text)
	}
	return parts
}

func partEnd(text string) int {
	for _, pause := range []string{"\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[:partBytes], pause); at > partBytes/2 {
			return at + len(pause)
		}
	}
	end := partBytes
	for end > partBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
