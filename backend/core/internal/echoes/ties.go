package echoes

import (
	"slices"
	"strings"

	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// EchoReason is recorded on a memory that went because it repeats another.
	EchoReason = "it repeats what is withheld"
	// RestReason is recorded on what is kept of it.
	RestReason = "it is the rest of a note that repeats what is withheld"
)

// WentAsEcho reports whether a memory's last change came of repeating what is withheld.
func WentAsEcho(m *memory.Memory) bool {
	return m.Version.Reason == EchoReason || m.Version.Reason == RestReason
}

// DoesFor reports whether a tie that is there already has the effect of a wanted one.
func (w *Watch) DoesFor(held, wanted memory.Derivation) bool {
	if held.DerivedID != w.ID() || !held.Span.Covers(wanted.Span) {
		return false
	}
	if wanted.Echo == memory.Stale {
		return held.Echo == memory.Stale || held.Echo == "" && w.Memory.State == memory.Superseded
	}
	return held.Echo.Withholds() || held.Echo == "" && !w.Moved
}

// TiesOf returns a derivation for each span that was found. It stores nothing.
func (w *Watch) TiesOf(f Found) (ties []memory.Derivation) {
	add := func(kind memory.Echo, spans []memory.Span) {
		for _, span := range spans {
			ties = append(ties, memory.Derivation{
				DerivedKind: w.Kind(), DerivedID: w.ID(), SourceKind: f.Kind(), SourceID: f.ID(), Span: span, Mention: true, Echo: kind,
			})
		}
	}
	add(memory.Restates, f.Sure)
	add(memory.Resembles, f.Doubtful)
	add(memory.Stale, f.Stale)
	return ties
}

// SaysMore reports whether a memory says something of its own beside some spans. The curator's are one statement each.
func SaysMore(m *memory.Memory, spans []memory.Span) bool {
	const leastWords = 2
	left := strings.TrimPrefix(memory.Mask(m.Text, memory.Gaps(spans), " "), memory.HeadingOf(m))
	words := slices.DeleteFunc(index.Words(strings.ReplaceAll(left, memory.WithheldMark, "")), index.IsCommon)
	return len(words) >= leastWords && m.Origin.Actor != memory.CuratorActor
}

// RestOf returns what is worth keeping of a memory without some spans, or "".
func RestOf(m *memory.Memory, spans []memory.Span) string {
	if m.State != memory.Current || !SaysMore(m, spans) {
		return ""
	}
	return memory.Mask(m.Text, memory.Gaps(spans), "")
}

// StillNeeded reports whether any of a record's watches still calls for a tie to its echo r.
func StillNeeded(d memory.Derivation, r memory.Record, watches []*Watch) bool {
	return slices.ContainsFunc(watches, func(w *Watch) bool {
		switch {
		case d.Echo == memory.Stale:
			return r.Message != nil && len(w.Stale(r.Message, echo.NewText(r.Message.Text), true)) > 0
		case w.Moved:
			return r.Block() != w.Block()
		default:
			return w.Forgotten || w.Any() && r.Message != nil
		}
	})
}

// GivenAwayBy reports whether a summary must be withheld along with the watch's memory.
func (w *Watch) GivenAwayBy(summary memory.Summary, text *echo.Text) bool {
	// The curator draws its own from what is open, and a person who writes it again means to.
	onPurpose := summary.Actor == memory.CuratorActor || summary.CreatedAt.After(w.Since)
	if onPurpose {
		return !w.Moved && w.Memory.IsRestricted() && len(w.Restatements(text)) > 0
	}
	return len(w.Restatements(text)) > 0 || w.Meant != nil && w.Meant.NamedIn(text)
}

// Quotations returns the words that were found, in the order of the text.
func (f *Found) Quotations() (texts []string) {
	for _, span := range slices.SortedFunc(slices.Values(f.Spans()), func(a, b memory.Span) int { return a.Start - b.Start }) {
		span = span.Within(f.Text())
		texts = append(texts, strings.TrimSpace(f.Text()[span.Start:span.End]))
	}
	return slices.Compact(texts)
}
