package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
)

// A report is a clause about someone or something other than the speaker.
type report struct {
	*draft
	said, head, predicate []prose.Word
	// at is the index in said of the verb, and next that of what follows it.
	at, next int
	verb     string
	// owned subjects are "my" or "our". A specific predicate has a name, a number or a schedule.
	owned, specific bool
}

func otherConfidence(d *draft, words []prose.Word, subject prose.Subject) float64 {
	if personalEffects.In(words[1:]) && !pointsAway.Starts(words, 0) || personalEffects.In(words[1:]) && words[0].Key == "anything" {
		return likely
	}
	if subject.Rest >= len(words)-1 || subject.Rest > 8 || len(subject.Words) == 0 || pointsAway.In(words[:subject.Rest]) && !anchored.In(words[:subject.Rest]) || addressee.In(words) {
		return 0
	}
	r := report{draft: d, said: words, head: words[:subject.Rest], predicate: words[subject.Rest:], at: verbAt(words, subject.Rest)}
	r.verb, r.next = prose.KeyAt(words, r.at), prose.Adverbs.Skip(words, r.at+1)
	r.owned = words[0].Key == "my" || words[0].Key == "our"
	r.specific = isSpecific(r.predicate) || recurring.In(r.predicate)
	if !r.lasts() {
		return 0
	}
	return likely
}

func (r report) lasts() bool {
	copula, stative := presentCopulas.Has(r.verb), lastingVerbs.Starts(r.said, r.at)
	switch {
	case copula && namings.Starts(r.said, r.next) && !scraps.In(r.head) && !r.troubled, copula && r.owned && handles.Starts(r.head, len(r.head)-1) && !r.troubled && !moods.In(r.predicate):
		return true
	case r.isRemark(), r.isSymptom():
		return false
	case r.isOngoing() && r.isDated() && lifeMatters.In(r.head) && !passing.In(r.said):
		return true
	case prose.IsPast(r.verb) || r.verb == "was" || r.verb == "were":
		return r.isMilestone() || prose.Kin.In(r.head) && (spans.In(r.predicate) || favourites.In(r.head) || r.verb == "was" && origins.Starts(r.said, r.next) && !verdicts.In(r.predicate))
	case prose.Kin.In(r.head) && (r.owned || !obligations.In(r.predicate)):
		return r.specific || stative || traits.In(r.predicate) || lifeMatters.In(r.predicate) || !r.isOngoing() && (!copula || r.classifies())
	case r.clause.Aside && !r.isOngoing() && !remarks.In(r.head):
		return true
	case homes.Starts(r.head, len(r.head)-1) && !r.isOngoing() && !r.troubled && !moods.In(r.predicate):
		return true
	case r.isPassingOrCommonKnowledge():
		return false
	case obligations.In(r.predicate[:min(len(r.predicate), 4)]):
		return r.isRule()
	case r.owned:
		return r.specific || favourites.In(r.head) || !r.troubled && (stative || !copula || r.classifies() || r.isArrangement() || r.said[0].Key == "our")
	case r.givesRole(), r.isSomeonesPart(), r.specific && (stative || copula && lastingVerbs.Starts(r.said, r.next)):
		return true
	case r.troubled, r.debugging && !r.specific && !r.isGeneral():
		return false
	case copula:
		return r.isLastingState()
	}
	return stative && (r.hasKnownSubject() || ownWork.In(r.head)) || r.isLastingConduct()
}

// isRemark finds a check ("..., right"), a tool's output, someone else's opinion and a mood.
func (r report) isRemark() bool {
	quality := degrees.Skip(r.said, r.next)
	moody := presentCopulas.Has(r.verb) && moods.Starts(r.said, quality) && !settledAt.Starts(r.said, r.next) && !outlastsMood(r.said, quality)
	return moody || r.said[len(r.said)-1].Key == "right" || labelsReading(r.said) && !r.owned && !r.clause.Aside || reporting.Starts(r.said, r.at)
}

// isSymptom reports whether the clause tells how something is going. A percentage does, unless it is a term or a target.
func (r report) isSymptom() bool {
	if r.clause.Aside || r.owned && prose.Kin.In(r.head) {
		return false
	}
	target := r.said[0].Key == "our" || lifeMatters.In(r.predicate) || settledAt.In(r.said) || limits.In(r.said) || obligations.In(r.said)
	if r.said[0].Key == "our" && (limits.In(r.said) || hasNumber(r.predicate)) && !r.troubled {
		return false
	}
	return symptoms.In(r.said) || endsPointing(r.said) || r.said[len(r.said)-1].Key == "%" && !target
}

// isLastingState appraises what follows "is" or "are".
func (r report) isLastingState() bool {
	if r.specific && !r.isReading() || r.describesProject() || r.isArrangement() || r.givesValue() {
		return true
	}
	defined := r.isBackground() && articles.Starts(r.said, r.next) && !degrees.Starts(r.said, r.next)
	convention := r.verb == "are" && r.isBare() && len(r.head) > 1 && !moods.In(r.predicate) && !prose.Negated(r.predicate)
	return convention || r.classifies() && (defined || r.isGeneral() || r.isBare() || ownWork.In(r.head))
}

// isLastingConduct appraises the simple present of any verb, by its subject and what follows it.
func (r report) isLastingConduct() bool {
	switch {
	case recurring.In(r.predicate), r.isArrangement(), r.isBare() && countTelling(r.predicate) > 2 && !r.debugging:
		return true
	case r.specific && (r.clause.Continues || r.isBare() || r.isNamed() || r.isDated()):
		return true
	}
	return r.isBackground() && countTelling(r.head) > 1 && !scraps.In(r.predicate) && !looseEnds.In(r.predicate)
}

// isArrangement reports whether the predicate says how things are set up, whatever its verb: where something
// goes, what is done to it as a matter of course, how far it reaches, or what it is to the speaker.
func (r report) isArrangement() bool {
	if countTelling(r.predicate) == 0 || looseEnds.In(r.predicate) || scraps.In(r.predicate) && !r.isGeneral() && !limits.In(r.predicate) {
		return false
	}
	passive := passives.Has(r.verb) && prose.IsPast(prose.KeyAt(r.said, r.next))
	placed := routes.In(r.said[r.at:min(len(r.said), r.at+5)]) && (countTelling(r.predicate) > 1 || r.isGeneral()) && !moods.In(r.predicate)
	return passive && (placed || r.isBare()) || placed && (!presentCopulas.Has(r.verb) || r.isBare() && !r.isReading() || r.owned || r.isGeneral()) || limits.In(r.predicate) || ownPlaces.In(r.predicate)
}

// isBackground reports whether the clause comes after something else. A complaint is what a conversation opens with.
func (r report) isBackground() bool { return r.clause.Continues || r.replying }

// givesValue finds "the default branch is trunk" and "Dmitri is the DBA".
func (r report) givesValue() bool {
	value := r.said[min(r.next, len(r.said)):]
	if len(value) == 0 || len(value) > 3 || moods.In(value) || remarks.In(value) || scraps.In(value) || prose.Negated(r.predicate) {
		return false
	}
	if value[0].Key == "the" {
		return r.isBare() && len(r.head) == 1 && r.clause.Continues
	}
	adjective := slices.ContainsFunc(adjectiveEndings, func(ending string) bool { return strings.HasSuffix(value[0].Key, ending) })
	return countTelling(r.head) > 1 && prose.Telling(value[0]) && !adjective && !degrees.Starts(r.said, r.at+1)
}

// isReading finds a gauge's value: "CPU is at 100".
func (r report) isReading() bool { return gauges.In(r.head) && prose.KeyAt(r.said, r.next) == "at" }

// isNamed reports whether the clause names a product or a part of the project.
func (r report) isNamed() bool {
	return kinds.In(r.said) || projectParts.In(r.head) || ownWork.In(r.head)
}

// isBare reports whether the subject has no article, as names and whole classes have not.
func (r report) isBare() bool {
	return prose.Telling(r.head[0]) && !prose.IsNumber(r.head[0]) && (len(r.head) < 3 || !strings.HasSuffix(r.head[0].Key, "ing") || countTelling(r.head) == len(r.head))
}

// classifies reports whether a copula leads to a noun, which lasts longer than most adjectives do.
func (r report) classifies() bool {
	next := prose.KeyAt(r.said, r.next)
	return !moods.In(r.predicate) && !remarks.In(r.predicate) && (next == "a" || next == "an" || next == "into" || countTelling(r.predicate) > 1)
}

func (r report) isOngoing() bool {
	return presentCopulas.Has(r.verb) && strings.HasSuffix(prose.KeyAt(r.said, r.next), "ing") && !pursuits.Starts(r.said, r.next)
}

func (r report) isMilestone() bool {
	history := lifespans.In(r.predicate) && !r.owned && !prose.Kin.In(r.head)
	if r.owned && r.isDated() && lifeMatters.In(r.head) && !passing.In(r.said) || r.isBare() && len(r.head) == 1 && authorings.Has(r.verb) && !r.troubled {
		return true
	}
	return milestones.In(r.predicate) && (r.specific || r.owned || r.isBare() || r.isDated()) && !scraps.In(r.head) && !history
}

func (r report) isPassingOrCommonKnowledge() bool {
	// A piece of the work is passing, unless it is one of all its kind, or has a name and a place or size.
	named := len(r.head) > 2 && countTelling(r.head) > 1 && r.specific && (lastingVerbs.Starts(r.said, r.at) || limits.In(r.predicate)) ||
		!scraps.Starts(r.head, len(r.head)-1) && lastingVerbs.Starts(r.said, r.at)
	scrap := scraps.In(r.head) && !obligations.In(r.predicate) && !named && !r.isGeneral() && r.said[0].Key != "our" && (scraps.Starts(r.head, len(r.head)-1) || !r.specific && !r.isBare())
	return r.isOngoing() || scrap || remarks.In(r.head) ||
		prose.KeyAt(r.said, r.at+1) == "," || kinds.At(r.head, 0).Label == "place"
}

// isRule tells "Tags must be signed" from "The button should be blue", and from the details of a request.
func (r report) isRule() bool {
	if r.troubled || r.requesting && !recurring.In(r.said) || features.In(r.said) || countTelling(r.predicate) == 0 || looseEnds.In(r.predicate) {
		return false
	}
	return r.isGeneral() && (r.verb != "should" || !scraps.In(r.predicate)) || standingRules.In(r.predicate) || (projectParts.In(r.head) || ownWork.In(r.head) || (r.specific || r.isBare()) && !scraps.In(r.head)) && r.verb != "should"
}

// isGeneral reports whether the subject is a whole class of things.
func (r report) isGeneral() bool {
	first, last := r.head[0].Key, r.head[len(r.head)-1].Key
	if len(r.head) > 2 && routes.Starts(r.head, 1) {
		last = first
	}
	return recurring.In(r.head) || first == "all" || first == "our" || first == "everything" || first == "anything" || first != "the" && strings.HasSuffix(last, "s")
}

func (r report) givesRole() bool {
	return isSpecific(r.head) && (prose.Kin.In(r.predicate) || ownRole.In(r.predicate))
}

// isSomeonesPart finds "Gareth does the translations".
func (r report) isSomeonesPart() bool {
	return len(r.head) == 1 && isProperName(r.said, 0) && r.isBackground() && strings.HasSuffix(r.verb, "s") && !presentCopulas.Has(r.verb) && !kinds.In(r.head) &&
		countTelling(r.predicate) > 1 && !looseEnds.In(r.predicate) && !r.troubled
}

func (r report) describesProject() bool {
	if lastingVerbs.Starts(r.said, r.next) {
		return projectParts.In(r.said) || r.verb == "are" && r.isGeneral()
	}
	return !r.requesting && projectParts.In(r.head) && countTelling(r.predicate) > 1 && !moods.In(r.predicate)
}

// hasKnownSubject tells "Noor maintains the icons" from "Patience takes practice".
func (r report) hasKnownSubject() bool {
	named := isSpecific(r.head[1:]) || isProperName(r.said, 0) && strings.HasSuffix(r.verb, "s")
	return named || projectParts.In(r.said) || lifeMatters.In(r.head) || dependencies.Has(r.verb)
}

func endsPointing(words []prose.Word) bool {
	last := words[len(words)-1].Key
	return last == "this" || last == "that"
}

// labelsReading finds a line of a tool's output, such as "Execution Time: 912 ms".
func labelsReading(words []prose.Word) bool {
	return slices.ContainsFunc(words[:min(len(words), 4)], func(w prose.Word) bool { return w.Key == ":" })
}
