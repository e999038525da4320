package rules

import (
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
	if subject.Rest >= len(words)-1 || subject.Rest > 8 || len(subject.Words) == 0 || pointsAway.Starts(words, 0) || addressee.In(words) {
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
	case reporting.Starts(r.said, r.at), copula && moods.Starts(r.said, degrees.Skip(r.said, r.next)):
		return false
	case prose.IsPast(r.verb) || r.verb == "was" || r.verb == "were":
		return r.isMilestone()
	case prose.Kin.In(r.head):
		return r.specific || stative || traits.In(r.predicate) || lifeMatters.In(r.predicate)
	case r.isPassingOrCommonKnowledge():
		return false
	case obligations.In(r.predicate):
		return r.isRule()
	case r.owned:
		return r.specific || favourites.In(r.head) || stative && !r.troubled
	case r.givesRole(), personalEffects.In(r.predicate), r.specific && (stative || copula && lastingVerbs.Starts(r.said, r.next)):
		return true
	case r.troubled:
		return false
	case copula:
		return r.specific || r.describesProject()
	}
	return recurring.In(r.predicate) || stative && r.hasKnownSubject()
}

func (r report) isMilestone() bool {
	history := lifespans.In(r.predicate) && !r.owned && !prose.Kin.In(r.head)
	return milestones.In(r.predicate) && (r.specific || r.owned) && !scraps.In(r.head) && !history
}

func (r report) isPassingOrCommonKnowledge() bool {
	ongoing := presentCopulas.Has(r.verb) && strings.HasSuffix(prose.KeyAt(r.said, r.next), "ing") && !pursuits.Starts(r.said, r.next)
	return ongoing || scraps.In(r.head) && !obligations.In(r.predicate) || remarks.In(r.head) ||
		prose.KeyAt(r.said, r.at+1) == "," || kinds.At(r.head, 0).Label == "place"
}

// isRule tells "Tags must be signed" from "The button should be blue", and from the details of a request.
func (r report) isRule() bool {
	if r.troubled || r.requesting && !recurring.In(r.said) || features.In(r.said) || countTelling(r.predicate) == 0 || looseEnds.In(r.predicate) {
		return false
	}
	return r.isGeneral() || projectParts.In(r.head) && r.verb != "should"
}

// isGeneral reports whether the subject is a whole class of things.
func (r report) isGeneral() bool {
	first, last := r.head[0].Key, r.head[len(r.head)-1].Key
	return recurring.In(r.head) || first == "all" || first == "our" || first != "the" && strings.HasSuffix(last, "s")
}

func (r report) givesRole() bool {
	return isSpecific(r.head) && (prose.Kin.In(r.predicate) || ownRole.In(r.predicate))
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
