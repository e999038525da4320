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

// sayEach prints a line for each of some texts.
func (a *app) sayEach(format string, texts []string) {
	for _, text := range texts {
		a.say(format, text)
	}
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
		cells := wordFor(row(item), func(cell any) string { return printable(strings.Join(strings.Fields(fmt.Sprint(cell)), " ")) })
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
	names := slices.Sorted(maps.Keys(byName))
	return strings.Join(wordFor(names, func(name string) string { return name + " " + humanize.Comma(int64(byName[name])) }), ", ")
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

// marks joins those of some words that are not empty.
func marks(separator string, words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), separator)
}

func wordFor[T any](list []T, word func(T) string) (words []string) {
	for _, member := range list {
		words = append(words, word(member))
	}
	return words
}

func asWords[T ~string](list []T) []string {
	return wordFor(list, func(member T) string { return string(member) })
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A progress is one line on standard error: redrawn on a terminal, and repeated now and then in a log.
type progress struct {
	w        io.Writer
	terminal bool
	shown    time.Time
}

func (a *app) progress() *progress { return &progress{w: a.err, terminal: isTerminal(a.err)} }

func (p *progress) update(doing string, done, total int64, unit func(int64) string) {
	every := 2 * time.Second
	if p.terminal {
		every = 100 * time.Millisecond
	}
	if time.Since(p.shown) < every {
		return
	}
	p.shown = time.Now()
	line := doing + ": " + unit(done)
	if total >= done && total > 0 {
		line += fmt.Sprintf(" of %s (%d%%)", unit(total), 100*done/total)
	}
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[K"+line)
	} else {
		fmt.Fprintln(p.w, line)
	}
}

func (p *progress) clear() {
	if p.terminal && !p.shown.IsZero() {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
