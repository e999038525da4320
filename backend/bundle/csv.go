package bundle

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"cairn/backend/local"
	"cairn/backend/memory"
)

// writeCSV writes the current memories, after the mark by which Excel knows UTF-8.
func writeCSV(w io.Writer, c *Contents) error {
	out := bufio.NewWriterSize(w, bufferBytes)
	_, _ = out.Write(byteOrderMark) // Flush reports it
	writeRow(out, "id", "block", "text", "type", "tags", "pinned", "core", "visibility", "confidence", "importance",
		"valid_from", "valid_to", "expires_at", "created_at", "actor", "user", "project", "metadata")
	for _, in := range outline(c) {
		for _, history := range in.Current {
			m := history.Head()
			writeRow(out, string(m.ID), in.Name, m.Text, string(m.Type), strings.Join(m.Tags, ", "), strconv.FormatBool(m.Pinned),
				strconv.FormatBool(m.Core), string(m.Visibility), number(m.Confidence), number(m.Importance), stamp(m.ValidFrom), stamp(m.ValidTo),
				stamp(m.ExpiresAt), stamp(m.CreatedAt), string(m.Origin.Actor), m.Scope.User, m.Scope.Project, metadataOf(m))
		}
	}
	return out.Flush()
}

// writeRow quotes every cell, unlike encoding/csv, so that a spreadsheet which splits at semicolons finds no formula inside one.
func writeRow(out *bufio.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = `"` + strings.ReplaceAll(inert(cell), `"`, `""`) + `"`
	}
	_, _ = out.WriteString(strings.Join(cells, ",") + "\r\n") // Flush reports it
}

// inert puts an apostrophe before what a spreadsheet would take for a formula.
func inert(cell string) string {
	start := strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 || strings.IndexAny(cell, "\t\r\n") == 0 {
		return "'" + cell
	}
	return cell
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return local.Stamp(t)
}

func metadataOf(m *memory.Memory) string {
	if len(m.Metadata) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(m.Metadata) // strings always encode
	return string(encoded)
}
