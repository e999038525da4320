package formats

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/ingest/internal/loose"
	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// A header is the row of a table that names its columns.
type header struct {
	separator string
	line      int
	// fenced says that a code fence opens above it, as in a table that was copied from a chat.
	fenced   bool
	names    []string
	meanings []field
	ranks    []int
}

const maxTitleRows = 20

// findHeader looks under any title rows for the one with most known columns, text among them. Unless
// the file is named as a table, that takes two known columns and a next row of the same width.
func findHeader(head string, named bool) (best header, found bool) {
	lines := strings.SplitN(head, "\n", maxTitleRows+2)
	bestKnown := 0
	for i, line := range lines[:min(len(lines), maxTitleRows)] {
		for _, separator := range []string{",", ";", "\t", "|"} {
			h, known := headerOf(line, separator)
			if h.line = i + 1; known > bestKnown && slices.Contains(h.meanings, textField) && h.credible(lines, known, named) {
				h.fenced = slices.ContainsFunc(lines[:i], isFence)
				best, bestKnown = h, known
			}
		}
	}
	return best, bestKnown > 0
}

func (h header) credible(lines []string, known int, named bool) bool {
	if !named {
		return known >= 2 && h.line <= 3 && h.separator != "|" && h.line < len(lines) && len(cellsOf(lines[h.line], h.separator)) == len(h.names)
	}
	// Under a full row, one known word is more likely a value, such as the type "fact".
	first := cellsOf(lines[0], h.separator)
	return known >= 2 || h.line == 1 || len(first) < 2 || blank(first[1])
}

func cellsOf(line, separator string) []string {
	s := splitter{separator: separator}
	if done, _ := s.split(strings.TrimSuffix(line, "\r")); !done {
		return append(s.cells, s.cell.String())
	}
	return s.cells
}

func headerOf(line, separator string) (h header, known int) {
	h = header{separator: separator, names: cellsOf(line, separator)}
	for _, name := range h.names {
		meaning, rank := fieldOf(name)
		if meaning != otherField && !slices.Contains(h.meanings, meaning) {
			known++
		}
		h.meanings, h.ranks = append(h.meanings, meaning), append(h.ranks, rank)
	}
	return h, known
}

// A table reads CSV: a conversation if it has a role column, and otherwise one memory a row.
type table struct {
	*messages
	header
}

func readTable(ctx context.Context, f *File, text *scan.Text, h header) error {
	t := table{newMessages(f, CSV), h}
	rows := splitter{separator: h.separator, row: t.readRow, bad: func(line int) { f.Problem(line, "a quote in the row is never closed") }}
	defer t.finish()
	defer rows.finish()
	outside := false
	return eachLine(ctx, text, func(line string, number int) {
		switch {
		case number <= h.line:
		case len(rows.lines) == 0 && isFence(line):
			outside = h.fenced && !outside
		case !outside:
			rows.take(strings.TrimPrefix(line, "\ufeff"), number)
		case !blank(line):
			f.LeftOut(number, "the line is outside the table's fence")
		}
	})
}

func (t *table) readRow(cells []string, line int) {
	// Joined files repeat the header.
	if isRule(cells) || slices.Equal(cells, t.names) {
		return
	}
	if !slices.Contains(t.meanings, roleField) && isTotal(cells) {
		t.LeftOut(line, "the row is a total")
		return
	}
	if last := len(t.names) - 1; slices.ContainsFunc(cells[min(len(cells), last+1):], func(cell string) bool { return !blank(cell) }) {
		if t.meanings[last] != textField {
			t.Problem(line, "the row has more cells than the header; put quotes around text that holds the separator")
			return
		}
		cells[last] = strings.Join(cells[last:], t.separator)
	}
	for i := range cells {
		cells[i] = withoutGuard(cells[i])
	}
	r, others := &t.row, map[string]string{}
	*r = row{line: line}
	for i, cell := range cells[:min(len(cells), len(t.names))] {
		if meaning := t.meanings[i]; meaning == textField || !loose.Blank(cell) {
			r.set(meaning, t.ranks[i], gjson.Result{Type: gjson.String, Str: strings.TrimSpace(cell)})
		}
	}
	if slices.Contains(t.meanings, roleField) {
		t.add(r, Chat{}, &t.unnamed)
		return
	}
	for i, cell := range cells[:min(len(cells), len(t.names))] {
		cell = strings.TrimSpace(cell)
		if meaning := t.meanings[i]; !loose.Blank(cell) && (!usedByNotes(meaning) || r.values[meaning].Str != cell) {
			others[strings.ToLower(strings.TrimSpace(t.names[i]))] = cell
		}
	}
	t.addMemory(r, others)
}

func usedByNotes(meaning field) bool {
	return meaning != otherField && meaning != speakerField && meaning != chatField && meaning != titleField
}

func (t *table) addMemory(r *row, metadata map[string]string) {
	note := memory.Note{
		Format: CSV, ID: r.label(idField), Folder: r.label(folderField), Text: r.label(textField), Author: memory.User,
		Type: loose.Type(r.label(typeField)), State: loose.State(r.label(stateField)), Tags: stringsOf(r.values[tagsField]),
		Confidence: loose.Share(r.label(confidenceField)), Importance: loose.Share(r.label(importanceField)), Metadata: metadata,
	}
	if note.Type == "" {
		note.Tags = append(note.Tags, r.label(typeField))
	}
	line, from, to := r.line, loose.Parse(r.label(timeField)), loose.Parse(r.label(untilField))
	t.dates.add(line, len(note.Text), func(order loose.Order) {
		note.ValidFrom, note.ValidTo = from.In(order), to.In(order)
		giveExported(t.File, note, line)
	}, from, to)
}
