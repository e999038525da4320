package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Mood is what a clause does.
type Mood uint8

// The moods.
const (
	Stating Mood = iota
	// Instructing clauses give a rule that outlasts the conversation.
	Instructing
	// Commanding clauses ask for one thing, now.
	Commanding
	Asking
	// Supposing clauses are hypothetical, unsure, or someone else's words.
	Supposing
)

// A Clause is the part of a sentence that can stand alone, without its opening fillers and closing marks.
type Clause struct {
	Words []Word
	Mood  Mood
	// Noted marks a clause that the writer asked to have remembered.
	Noted bool
	// Aside marks a clause that was offered as background, with "fyi" or the like.
	Aside bool
	// Continues marks a clause that is not the first of its sentence.
	Continues bool
}

// Holds reports whether the clause asserts something.
func (c Clause) Holds() bool { return c.Mood == Stating || c.Mood == Instructing }

// maxSentenceWords bounds the work on a sentence. Nobody types a longer one.
const maxSentenceWords = 300

// Clauses yields the clauses of the writer's own words, in order. Offsets are into text.
func Clauses(text string) iter.Seq[Clause] {
	return func(yield func(Clause) bool) {
		pretending := false
		ownLines(text, func(start, end int) bool {
			for start < end {
				stop := sentenceEnd(text[:end], start)
				words := appendWords(make([]Word, 0, (stop-start)/4+2), text[:stop], start)
				start = stop
				if len(words) > maxSentenceWords {
					continue
				}
				general := generalisers.Starts(appendWords(nil, text[:min(end, stop+40)], stop), 0)
				for _, clause := range splitSentence(words) {
					if general && clause.Mood == Commanding {
						clause.Mood, clause.Noted = Instructing, true
					}
					if pretending = pretending || pretences.Starts(clause.Words, 0); pretending {
						clause.Mood = Supposing
					}
					if !yield(clause) {
						return false
					}
				}
			}
			return true
		})
	}
}

// sentenceEnd returns the offset after the sentence that starts at start. A quotation is never split.
func sentenceEnd(text string, start int) int {
	quoted := false
	for at := start; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		at += size
		switch r {
		case '"', '“', '”', '«', '»', '„':
			if quoted = !quoted; !quoted && at-size > start && strings.ContainsRune(".!?", rune(text[at-size-1])) {
				return at
			}
		case '。', '！', '？':
			if !quoted {
				return at
			}
		case '.', '!', '?':
			if !quoted && (at == len(text) || text[at] == ' ') && (r != '.' || !endsInAbbreviation(text[max(start, at-6):at-1])) {
				return at
			}
		}
	}
	return len(text)
}

func endsInAbbreviation(text string) bool {
	switch strings.ToLower(text[strings.LastIndexAny(text, " (")+1:]) {
	case "dr", "mr", "mrs", "ms", "prof", "st", "e.g", "i.e", "vs", "approx", "z.b":
		return true
	}
	return false
}

func splitSentence(words []Word) []Clause {
	asks := slices.ContainsFunc(words[max(0, len(words)-3):], func(w Word) bool { return w.Key == "?" })
	var clauses []Clause
	supposing := ironies.Starts(words, 0)
	for len(words) > 0 {
		from, noted := skipFillers(words)
		end, next := clauseEnd(words[from:])
		aside := asideMarks.In(words[:from+next])
		words = words[from:]
		clause := Clause{Words: trimEnd(words[:end]), Noted: noted, Aside: aside, Continues: len(clauses) > 0}
		if words = words[next:]; len(clause.Words) == 0 {
			continue
		}
		// In "a gift for my niece who collects fossils?" the question mark is the first clause's.
		relative := len(clauses) > 0 && clause.Words[0].Key == "who" && Kin.In(clauses[len(clauses)-1].Words)
		clause.Mood = moodOf(clause, asks && len(words) == 0 && (len(clauses) == 0 || clauses[len(clauses)-1].Mood != Asking || !opensStatement(clause.Words, 0)))
		if relative && !suppositions.In(clause.Words) {
			clause.Mood = Stating
		}
		// What follows a supposition or an indirect question in its sentence is usually part of it.
		if supposing && clause.Mood == Stating {
			clause.Mood = Supposing
		}
		supposing = supposing || clause.Mood != Instructing && conditions.In(clause.Words) || clause.Mood == Commanding && dictations.In(clause.Words)
		clauses = append(clauses, clause)
	}
	return clauses
}

func skipFillers(words []Word) (at int, noted bool) {
	for at < len(words) {
		filler := fillers.At(words, at)
		marked := filler.To < len(words) && words[filler.To].Is(Mark)
		switch {
		case words[at].Is(Mark) && !words[at].IsOneOf("\"“«„'`[?$€£"):
			at++
		case at == 0 && words[0].Is(Numeric) && (KeyAt(words, 1) == ")" || KeyAt(words, 1) == "."):
			at++
		case filler.Found() && filler.Label != "kept" && (filler.Label != "aside" || marked || subjects.Starts(words, filler.To)):
			at, noted = filler.To, noted || filler.Label == "noted"
		case at+2 < len(words) && KeyAt(words, at+1) == "," && at > 0 && greetings.Has(words[at-1].Key):
			at += 2
		default:
			return at, noted
		}
	}
	return at, noted
}

func trimEnd(words []Word) []Word {
	for len(words) > 0 {
		last := len(words) - 1
		switch {
		case words[last].Is(Mark) && !words[last].IsOneOf(")]\"”»'`%€$£"):
			words = words[:last]
		case closers.Has(words[last].Key) && last > 0:
			words = words[:last]
		case last > 2 && closers.At(words, last-2).To == len(words):
			words = words[:last-2]
		case last > 1 && closers.At(words, last-1).To == len(words):
			words = words[:last-1]
		default:
			return words
		}
	}
	return words
}

// clauseEnd returns where the first clause of the words ends, and where the next begins.
func clauseEnd(words []Word) (end, next int) {
	// "Before a release, run the tests" is one clause.
	dependent := subordinators.Starts(words, 0)
	requests := opensRequest(words, 0)
	enclosed := false
	for i := range len(words) - 1 {
		if words[i].IsOneOf("\"“”«»`()") {
			enclosed = !enclosed
		}
		joint := joints.At(words, i)
		if words[i].Key == "," {
			joint = Match{i, joints.At(words, i+1).To, "comma"}
		}
		if i > 1 && !enclosed && !dependent && !joint.Found() && runsOn(words, i, requests) {
			return i, i
		}
		if i == 0 || enclosed || !joint.Found() {
			continue
		}
		if dependent {
			dependent = words[i].Key != ","
			continue
		}
		if splitsAt(words, joint, requests) {
			return i, joint.To
		}
	}
	return len(words), len(words)
}

// runsOn reports whether a new clause starts at words[i] with nothing to mark it: "im vegan what can i cook".
func runsOn(words []Word, i int, requests bool) bool {
	switch {
	case words[i].Key == "who":
		return requests && (Kin.Starts(words, i-1) || Kin.Starts(words, i-2)) && KeyAt(words, i+1) != "i"
	case words[i].Key == "which" && KeyAt(words, i+1) == "might":
		// The doubt in "I have asthma which might be a problem" is not about the asthma.
		return !requests && i > 2 && KeyAt(words, i+2) == "be"
	case !Telling(words[i-1]) || Verbs.Starts(words, i-1) || imperatives.Starts(words, i-1):
		return false
	}
	return !requests && i > 2 && runOnQuestions.Starts(words, i)
}

// opensStatement reports whether a subject and its verb start at words[i].
func opensStatement(words []Word, i int) bool {
	if subjects.At(words, i).Label == "person" {
		return true
	}
	rest := words[i:min(len(words), i+9)]
	if len(rest) < 3 || opensRequest(rest, 0) || !Telling(rest[0]) && !subjects.Starts(rest, 0) && rest[0].Key != "all" {
		return false
	}
	subject := SubjectOf(rest)
	return !subject.Self && subject.Rest < min(len(rest)-1, 6) && !slices.ContainsFunc(rest[1:max(1, subject.Rest)], func(w Word) bool { return !Telling(w) && !Adverbs.Has(w.Key) }) &&
		!strings.HasSuffix(rest[subject.Rest].Key, "ed")
}

// standsAlone tells "Le Guin is my favourite" from "goal is 40k", which leans on the words before it.
func standsAlone(words []Word, i int) bool {
	return opensStatement(words, i) && linkingVerbs.In(words[i:min(len(words), i+5)]) && (words[i].Is(Capital) || !linkingVerbs.Starts(words, i+1))
}

func splitsAt(words []Word, joint Match, requests bool) bool {
	skipped, _ := skipFillers(words[joint.To:min(len(words), joint.To+8)])
	after := joint.To + skipped
	before := words[:joint.From]
	switch {
	case len(before) == 1 && joint.Label == "comma" && !leadIns.Starts(words, 0) && !subordinators.Starts(words, after) && subjects.Starts(words, after) && opensStatement(words, after) && !before[0].Is(Capital|Unspaced) && !standingCues.Starts(words, 0):
		return true
	case words[0].Key == "todo" && words[joint.From].Key == ":":
		return false
	}
	// "Ana and I" and "in this repo, we" have not had their verb yet.
	if joint.Label != "stop" && (len(before) < 2 || leadIns.Starts(words, 0) && len(before) < 6 && !subjects.In(before[1:]) ||
		KeyAt(words, joint.From) == "and" && len(before) < 4 && KeyAt(words, after) == "i" && words[0].Key != "i") {
		return false
	}
	switch {
	case grievances.Starts(words, after):
		return false
	case joint.Label == "stop":
		return true
	case (requests || remarkOpeners.Starts(words, 0) && len(before) > 2) && joint.Label != "plain" && opensStatement(words, after):
		return true
	case words[len(words)-1].Key == "?" && words[joint.From].Key == "," && len(before) > 2 && !requests && verblessAsks.In(words[after:min(len(words), after+3)]):
		return true
	case joint.Label == "comma" && len(before) > 4 && standingCues.Starts(words, after) && isImperative(words, standingCues.At(words, after).To):
		return true
	case joint.Label == "comma" && len(before) > 3 && subjects.Starts(words, 0) && (KeyAt(words, after) == "might" || KeyAt(words, after) == "could"):
		return true
	case KeyAt(words, after) == "you" && IsPast(KeyAt(words, after+1)) && len(before) > 3:
		return true
	case words[joint.From].Key == "," && len(before) > 3 && !subjects.Starts(words, after) && standsAlone(words, after) && !questionOpeners.Starts(words, 0):
		return true
	case joint.Label == "reason":
		return requests && subjects.Starts(words, after)
	case joint.Label == "turn" && consequences.Starts(words, after):
		return true
	case words[min(joint.To, len(words)-1)].Text == "¿":
		return true
	case subjects.Starts(words, after):
		return subjects.At(words, after).Label != "owner" || linkingVerbs.In(words[after:min(len(words), after+7)])
	case KeyAt(words, after+1) == "and" || KeyAt(words, after+1) == "," || after+1 == len(words):
		// One word more of a list: "id, name and email".
		return false
	case opensRequest(words, after):
		return !requests && (joint.Label != "plain" || politeRequests.Starts(words, after)) && !standingCues.Starts(words, 0) || questionOpeners.Starts(words, after)
	}
	return after < len(words) && words[after].Is(Unspaced) && words[joint.From].Key == "," && Ordinal(before) == 0 && asksInChinese.In(words[after:])
}
