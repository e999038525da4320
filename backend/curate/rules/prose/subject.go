package prose

import (
	"slices"
	"strings"
)

// A Subject is who or what a statement is about.
type Subject struct {
	// Self is set for "I", "we", "the user" and a bare verb. Words is empty then.
	Self  bool
	Words []Word
	// Rest is the index at which the predicate starts. It is the number of words if no verb was found.
	Rest int
}

// SubjectOf finds the subject of a statement: the words before its first verb.
func SubjectOf(words []Word) Subject {
	start := statementLeads.Skip(words, 0)
	if self := selves.At(words, start); self.Found() && KeyAt(words, self.To) != "s" && KeyAt(words, self.To) != "的" {
		if !words[start].Is(Unspaced) || !Kin.Starts(words, self.To) {
			return Subject{Self: true, Rest: self.To}
		}
	}
	if opensWithVerb(words, start) {
		return Subject{Self: true, Rest: start}
	}
	rest := start + 1
	for rest < len(words) && !IsVerb(words, rest) && words[rest].Key != ":" {
		rest++
	}
	if guess := guessVerb(words, start); rest >= len(words) || guess+2 < rest && slices.ContainsFunc(words[guess:rest], endsSubject) {
		rest = guess
	}
	for rest > start+1 && rest < len(words) && Adverbs.Has(words[rest-1].Key) {
		rest--
	}
	var telling []Word
	for _, w := range words[min(start, rest):rest] {
		if (Telling(w) || w.Text == "A" && w.Start > words[start].Start) && !Adverbs.Has(w.Key) {
			telling = append(telling, w)
		}
	}
	return Subject{Words: telling, Rest: rest}
}

// guessVerb finds a verb that no lexicon has by its ending and what follows it: "the rota changes on Mondays".
func guessVerb(words []Word, start int) int {
	for i := start + 1; i < min(len(words)-1, start+5); i++ {
		if words[i].Shape == 0 && strings.HasSuffix(words[i].Key, "s") && Telling(words[i]) && Telling(words[i-1]) && afterVerbs.Starts(words, i+1) {
			return i
		}
	}
	for i := start + 1; i < min(len(words)-1, start+6); i++ {
		if agrees(words, i) && KeyAt(words, i+1) != "of" {
			return i
		}
	}
	// Two subjects take the plain form: "staging and prod share a cache".
	if at := start + 3; at < len(words)-1 && words[start+1].Key == "and" && words[at].Shape == 0 && Telling(words[at]) && !Telling(words[at+1]) != IsNumber(words[at+1]) {
		return at
	}
	// In "prices in the db exclude tax", the verb agrees with the first noun.
	if at := start + 4; at < len(words)-1 && endsInS(words[start].Key) && !Telling(words[start+1]) && determiners.Starts(words, start+2) && Telling(words[at]) {
		return at
	}
	return len(words)
}

// agrees reports whether words[i] could be the present tense of the noun before it: just one of the two ends in "s".
func agrees(words []Word, i int) bool {
	noun := i - 1
	if noun > 0 && Adverbs.Has(words[noun].Key) {
		noun--
	}
	verb := words[i].Key
	return words[i].Shape == 0 && Telling(words[i]) && Telling(words[noun]) && !IsNumber(words[noun]) && !Adverbs.Has(verb) && !Adverbs.Has(words[noun].Key) &&
		!strings.HasSuffix(verb, "ing") && !words[i+1].IsOneOf(",.") && endsInS(verb) != endsInS(words[noun].Key)
}

func endsInS(key string) bool {
	return len(key) > 3 && strings.HasSuffix(key, "s") && !strings.HasSuffix(key, "ss") && !strings.HasSuffix(key, "us")
}

func endsSubject(w Word) bool {
	return w.Key == "," || w.Key == "so" || w.Key == "but" || w.Key == "because" || w.Key == "that"
}

func opensWithVerb(words []Word, i int) bool {
	if i = Adverbs.Skip(words, i); bareOpenings.Starts(words, i) {
		return true
	}
	if i >= len(words) || !Verbs.Starts(words, i) && !IsPast(words[i].Key) && !imperatives.Starts(words, i) {
		return false
	}
	// "Deploys are manual" opens with a noun.
	for j := i + 1; j < min(len(words), i+4); j++ {
		if linkingVerbs.Starts(words, j) || words[j].Key == ":" || words[j].Key == "moved" {
			return false
		} else if !Telling(words[j]) {
			break
		}
	}
	return true
}

// IsVerb reports whether words[i] looks like the verb of the words before it.
func IsVerb(words []Word, i int) bool {
	if i >= len(words) || words[i].Is(Capital|Technical|Numeric|Mark) || determiners.Starts(words, i-1) {
		return false
	}
	if Auxiliaries.Starts(words, i) {
		return true
	}
	// In "staging deploys need", the verb is the second.
	// In "the minimum supported version is", the participle belongs to the subject.
	describes := IsPast(words[i].Key) && i+2 < len(words) && Telling(words[i+1]) && Auxiliaries.Starts(words, i+2)
	if (Verbs.Starts(words, i) || IsPast(words[i].Key)) && !linkingVerbs.Starts(words, i+1) && !describes {
		return true
	}
	key := words[i].Key
	return i > 0 && words[i-1].Is(Capital) && strings.HasSuffix(key, "s") && len(key) > 3 && determiners.Starts(words, i+1)
}

// Canonical is Stem, with the usual synonyms and short forms brought together.
func Canonical(key string) string {
	if common, ok := synonyms.Label(key); ok {
		key = common
	}
	return Stem(key)
}

// Apart reports whether two statements have plainly different subjects, as port 8080 and port 8081 are, or I and my sister.
func Apart(a, b []Word) bool {
	first, second := SubjectOf(a), SubjectOf(b)
	if SameAttribute(a, b) && Attributes.Find(a).Label == "manager" && first.Self != second.Self {
		return false // "My manager is" and "I report to" are one thing.
	}
	if first.Self || second.Self {
		return first.Self != second.Self && (isOtherPerson(first, b) || isOtherPerson(second, a))
	}
	return lacksAny(first.Words, b) && lacksAny(second.Words, a)
}

// OtherPeople reports whether one statement is about the speaker and the other about someone in their life.
func OtherPeople(a, b []Word) bool {
	return SubjectOf(a).Self != SubjectOf(b).Self && Apart(a, b) && !slices.ContainsFunc(b, namedIn(SubjectOf(a)))
}

func namedIn(s Subject) func(Word) bool {
	return func(w Word) bool { return slices.ContainsFunc(s.Words, func(o Word) bool { return o.Key == w.Key }) }
}

func isOtherPerson(s Subject, other []Word) bool { return Kin.In(s.Words) && lacksAny(s.Words, other) }

func lacksAny(words, others []Word) bool {
	return slices.ContainsFunc(words, func(w Word) bool {
		stem := Canonical(w.Key)
		return !slices.ContainsFunc(others, func(o Word) bool { return o.Key == w.Key || Canonical(o.Key) == stem })
	})
}

// Changes reports whether a statement says that something has changed or is over.
func Changes(words []Word) bool { return changeWords.In(words) }

// SameRole reports whether two statements differ only in their subjects, as "Ana is my manager" and "Bo is my manager" do.
func SameRole(a, b []Word) bool {
	predicate := func(words []Word) []Word {
		return slices.DeleteFunc(slices.Clone(words[SubjectOf(words).Rest:]), func(w Word) bool { return !Telling(w) })
	}
	first, second := predicate(a), predicate(b)
	return len(first) > 0 && !lacksAny(first, second) && !lacksAny(second, first) &&
		!slices.ContainsFunc(SubjectOf(a).Words, IsNumber) && !SubjectOf(a).Self && !SubjectOf(b).Self
}

// Rivals reports whether anything in the words suggests that b could take a's place: a change, a denial, a past
// deed, or the same thing said with another value. "Works at" and "runs a club" are no rivals.
func Rivals(a, b []Word) bool {
	if Changes(b) || Negated(a) != Negated(b) || slices.ContainsFunc(b, func(w Word) bool { return IsPast(w.Key) }) {
		return true
	}
	if SameAttribute(a, b) {
		return true
	}
	verb := func(words []Word) string {
		return Canonical(KeyAt(words, Adverbs.Skip(words, SubjectOf(words).Rest)))
	}
	return verb(a) == verb(b) || Auxiliaries.Has(verb(a)) && Auxiliaries.Has(verb(b))
}

// SameAttribute reports whether both statements give one of the Attributes, such as a home.
func SameAttribute(a, b []Word) bool {
	attribute := Attributes.Find(a).Label
	return attribute != "" && attribute == Attributes.Find(b).Label
}
