package prose

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns the form that a key shares with its inflections. Numbers become bare digits.
func Stem(key string) string {
	if base, ok := irregulars.Label(key); ok {
		key = base
	} else if digits, ok := numberWords.Label(key); ok {
		return digits
	}
	if key != "" && isDigit(key[0]) {
		for _, suffix := range [...]string{"st", "nd", "rd", "th"} {
			key = strings.TrimSuffix(key, suffix)
		}
		return strings.ReplaceAll(key, ",", "")
	}
	if len(key) < 3 || len(key) > 30 || strings.IndexFunc(key, func(r rune) bool { return r < 'a' || r > 'z' }) >= 0 {
		return key
	}
	env := snowballstem.NewEnv(key)
	english.Stem(env)
	return env.Current()
}

// Telling reports whether a word carries meaning of its own, unlike "the" and a comma.
func Telling(w Word) bool { return !w.Is(Mark) && !functionWords.Has(w.Key) }

// IsNumber reports whether a word is a number, in digits or spelt out.
func IsNumber(w Word) bool { return w.Is(Numeric) || numberWords.Has(w.Key) }

// IsPast reports whether a key looks like an English verb in the past.
func IsPast(key string) bool {
	label, irregular := irregulars.Label(key)
	return irregular && label != "have" && label != "child" && label != "person" && key != "goes" ||
		key == "had" || len(key) > 3 && strings.HasSuffix(key, "ed") && (!strings.HasSuffix(key, "eed") || key == "agreed")
}

// IsName reports whether words[i] is spelt as a name is. A capital that opens a sentence shows nothing.
func IsName(words []Word, i int) bool {
	opens := i == 0 || words[i-1].IsOneOf(".!?:")
	return (words[i].Is(Technical) || words[i].Is(Capital) && !opens) && Telling(words[i])
}

// Negated reports whether the words deny, refuse or end something.
func Negated(words []Word) bool {
	for i := 0; i < len(words); i++ {
		if match := negations.At(words, i); match.Label == "denies" {
			return true
		} else if match.Found() {
			i = match.To - 1
		}
	}
	return false
}

// Denial returns the negation that starts at words[i], if any.
func Denial(words []Word, i int) Match {
	if match := negations.At(words, i); match.Label == "denies" {
		return match
	}
	return Match{From: i, To: i}
}

// Assents reports whether a reply opens by accepting what was proposed, and does not go on to take that back.
func Assents(words []Word) bool {
	words = words[:min(len(words), 24)]
	if barePick(words).Found() {
		return true
	}
	for i, w := range words {
		if w.Key == "?" {
			return false
		} else if w.Key == "." || w.Key == "!" || w.Key == "。" {
			if i > 2 {
				words = words[:i]
				break
			}
		}
	}
	// What follows a pick is its reason: "the latter, I don't trust apps".
	if pick := ordinals.Find(words); pick.Found() {
		for i := pick.To; i < len(words); i++ {
			if words[i].Key == "," && !refusals.Starts(words, i+1) {
				words = words[:i]
			}
		}
	}
	return assents.In(words[:min(len(words), 8)]) && !refusals.In(words)
}

// Ordinal returns which of several options the words pick, from 1; -1 for the last; or 0.
func Ordinal(words []Word) int {
	match := ordinals.Find(words)
	if !match.Found() {
		match = barePick(words)
	}
	switch {
	case match.Label == "last":
		return -1
	case match.Found():
		return int(match.Label[0] - '0')
	}
	return 0
}

// pickOf returns the opening clause of a reply without its padding: the "redis" of "ok, redis it is. thanks".
func pickOf(reply []Word) (pick []Word) {
	for i := 0; i < len(reply); i++ {
		switch padding := pickPadding.At(reply, i); {
		case reply[i].Key == "?":
			return nil
		case reply[i].IsOneOf(",.!;") && len(pick) > 0:
			if refusals.Starts(reply, i+1) && KeyAt(reply, i+1) != "no" {
				return nil
			}
			return pick
		case padding.Found():
			i = padding.To - 1
		case !reply[i].Is(Mark):
			pick = append(pick, reply[i])
		}
	}
	return pick
}

func barePick(reply []Word) Match {
	if pick := pickOf(reply); len(pick) == 1 {
		return barePicks.At(pick, 0)
	}
	return Match{}
}

const maxEchoedBytes = 8 << 10

// Echo returns the words of an offer that a reply picks by saying them again, as "drizzle then" does.
func Echo(offered string, reply []Word) []Word {
	pick := pickOf(reply)
	if len(pick) == 0 || len(pick) > 4 || refusals.In(pick) || !slices.ContainsFunc(pick, Telling) || isImperative(pick, 0) {
		return nil
	}
	offer := Words(offered[:min(len(offered), maxEchoedBytes)])
	for i := 0; i+len(pick) <= len(offer); i++ {
		if said := offer[i : i+len(pick)]; slices.EqualFunc(said, pick, func(a, b Word) bool { return a.Key == b.Key }) {
			return said
		}
	}
	return nil
}
