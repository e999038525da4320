package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"

	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

// cellTokens is how much of a text fits on a line of a table.
const cellTokens = 32

// excerpt returns the part of text that best shows why it matches query.
func excerpt(text, query string) string { return recall.ExcerptFor(text, query, cellTokens) }

func shorten(text string, tokens int) string { return recall.ExcerptFor(text, "", tokens) }

// A checkedWriter notes a failed write, so that a result cut short by a full disk is not taken for the whole.
type checkedWriter struct {
	to  io.Writer
	err atomic.Pointer[error]
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if err != nil {
		w.err.Store(&err)
	}
	return n, err
}

func (w *checkedWriter) failure() error {
	if err := w.err.Load(); err != nil {
		return memory.Errorf(memory.Unavailable, "The result cannot be printed: %w.", *err).WithHint("Send it somewhere else.")
	}
	return nil
}

func (a *app) print(value any, describe func()) error {
	if a.json {
		return a.printJSON(value)
	}
	describe()
	return nil
}

var laterControls = regexp.MustCompile(`[\x{7f}-\x{9f}]`)

func (a *app) printJSON(value any) error { return a.printIndented(value, "") }

func (a *app) printIndented(value any, indent string) error {
	a.printed = true
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder escapes only the first range of control characters, and terminals obey the second too.
	_, err := io.WriteString(a.out, laterControls.ReplaceAllStringFunc(text.String(), func(control string) string {
		return fmt.Sprintf(`\u%04x`, []rune(control)[0])
	}))
	return err
}

// say prints a line of the result.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.out, printable(fmt.Sprintf(format, args...)))
}

// note prints a line that is not part of the result.
func (a *app) note(format string, args ...any) {
	fmt.Fprintln(a.err, printable(fmt.Sprintf(format, args...)))
}

// printable keeps remembered text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		overridesDirection := r == '\u202d' || r == '\u202e'
		if overridesDirection || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// table prints a row for each item, or the sentence for none. The header's columns are separated by tabs.
func table[T any](a *app, items []T, none, header string, row func(T) []any) {
	if len(items) == 0 {
		a.say("%s", none)
		return
	}
	w := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, header)
	for _, item := range items {
		var cells []string
		for _, cell := range row(item) {
			cells = append(cells, printable(strings.Join(strings.Fields(fmt.Sprint(cell)), " ")))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush()
}

// fields prints labelled values, leaving out the empty ones.
func (a *app) fields(pairs ...[2]string) {
	w := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	for _, pair := range pairs {
		if pair[1] != "" {
			fmt.Fprintf(w, "%s\t%s\n", pair[0], printable(pair[1]))
		}
	}
	_ = w.Flush()
}

func count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// counts words a tally, as in "work 3, personal 1".
func counts(byName map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		parts = append(parts, name+" "+humanize.Comma(int64(byName[name])))
	}
	return strings.Join(parts, ", ")
}

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return local.Day(t)
}

func minute(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return local.Minute(t)
}

func mark(set bool, word string) string {
	if set {
		return word
	}
	return ""
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
