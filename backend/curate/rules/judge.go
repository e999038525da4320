package rules

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/index"
	"cairn/backend/lazy"
	"cairn/backend/memory"
)

const (
	// A pair is flagged from these scores, without vectors and with them.
	plainDoubt, embeddedDoubt = 0.62, 0.75
	// Longer statements say several things, and their words do not line up.
	maxJudgedBytes = 200
)

var (
	speaker = lazy.Compile(`^\p{Lu}\p{L}*(?: \p{Lu}\p{L}*){0,2}: `)
	teller  = lazy.Compile(`^(?:i m|i am|the user is)\b`)
	// These add to a statement. Other words may narrow it, as "on weekends" does.
	addition  = lazy.Compile(`^(?:, | and | because )`)
	exception = lazy.Compile(`(?i)\b(?:but|only|except|unless|if|when|until|or|not|was|were)\b`)
	serial    = lazy.Compile(`\d+`)
)

// Judge never says that a statement is over: without a model it only asks. It merges where no word would be lost.
func (curator) Judge(_ context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
	events := earlier.Type == memory.Event && later.Type == memory.Event && !sift.Changes(later.Text)
	more, extended := strings.CutPrefix(later.Text, strings.TrimRight(earlier.Text, "."))
	switch {
	case events || earlier.Type == memory.Task && later.Type == memory.Task && wording(earlier.Text) != wording(later.Text):
	case wording(earlier.Text) == wording(later.Text) && (earlier.Type == memory.Task) == (later.Type == memory.Task):
		return curate.Verdict{Finding: curate.Same, Reason: "They have the same words."}, nil
	case extended && addition().MatchString(more) && !exception().MatchString(more) &&
		!sift.Changes(more) && !sift.Denies(earlier.Text, later.Text):
		return curate.Verdict{Finding: curate.Extends, Reason: "The later has every word of the earlier, and adds to it."}, nil
	case max(len(earlier.Text), len(later.Text)) > maxJudgedBytes || numbered(earlier.Text, later.Text):
	case mayUpdate(earlier, later):
		return curate.Verdict{Finding: curate.Doubtful, Reason: "The later may take the place of the earlier."}, nil
	}
	return curate.Verdict{Finding: curate.Compatible, Reason: "Nothing shows that they disagree."}, nil
}

// mayUpdate leaves out who speaks, or what a statement is filed under. Two people's statements are about two lives.
func mayUpdate(earlier, later curate.Statement) bool {
	if first, second := speaker().FindString(earlier.Text), speaker().FindString(later.Text); first == second {
		earlier.Text, later.Text = earlier.Text[len(first):], later.Text[len(second):]
	} else if first != "" && second != "" {
		return false
	}
	features, way, from := sift.PairFeatures(earlier, later), []float32(nil), plainDoubt
	if trainedFor(earlier.Model) && trainedFor(later.Model) {
		features, way = sift.WithMeaning(features, earlier.Vector, later.Vector)
		from = embeddedDoubt
	}
	return sift.Shipped().Update.Score(features, way) >= from
}

// Reverses reports whether the later statement denies the earlier, or tells of a change.
func Reverses(earlier, later string) bool {
	return sift.Denies(earlier, later) || sift.Changes(later) && !sift.Changes(earlier)
}

// wording is a statement's words and signs in order, whether the user tells it or is told of.
func wording(text string) string {
	words := strings.Fields(strings.ToLower(strings.NewReplacer("'", " ", "’", " ").Replace(strings.TrimRight(text, ".!"))))
	text = teller().ReplaceAllString(strings.Join(words, " "), "i am")
	if rest, ok := strings.CutPrefix(text, "the user "); ok {
		verb, object, _ := strings.Cut(rest, " ")
		return "i " + strings.TrimSuffix(verb, "s") + " " + object
	}
	return text
}

// numbered reports whether two statements are entries of a series, such as "standup note 1" and "standup note 2".
// A value follows a word such as "is" or "on". A serial number comes before any.
func numbered(a, b string) bool {
	at := serial().FindStringIndex(a)
	if at == nil || !strings.HasPrefix(b, a[:at[0]]) || strings.HasPrefix(b, a[:at[1]]) || !serial().MatchString(b[at[0]:]) || sift.Changes(b) {
		return false
	}
	before := index.Words(a[:at[0]])
	return len(before) > 0 && len(before) <= 2 && !slices.ContainsFunc(before, index.IsCommon) && !strings.ContainsAny(a[:at[0]], ":=")
}
