package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
)

// A scene is what the user's turns so far show the conversation to be. The same sentence is a fact in one and a
// line of a play in another.
type scene struct {
	// In a play the user speaks as someone else. In a story, "she" and "the king" are characters.
	play, story bool
	// In a lesson, what is not in the language that it was asked for in is an exercise.
	lesson string
	// atWork is set in a project, in a note, and once the user has spoken of "our" code. Elsewhere, what is said
	// of a thing that is not theirs is about the world or the moment.
	atWork bool
	// personal is set once the user has spoken of their own life, so that a bare name may be of someone in it.
	personal bool
}

var (
	plays = prose.NewList(`
	pretend|roleplay|role-play, role play, let us play, two truths, in character, text adventure, you be|play the|a|my, i will be|play the, mock interview|negotiation, argue with me, debate me, devil s advocate
	imagine|suppose i|we`)
	curtains = prose.NewList(`
	ooc|seriously|irl, out of character, for real, real life|question, stop the game, that was fun, back to work|reality, enough|anyway`)
	stories = prose.NewList(`
	novel|novella|screenplay|fanfic|fanfiction|villain|protagonist|antagonist|npc|dnd|worldbuilding|lore|limerick|riddle|joke, d & d, point of view
	a|my|the _|short|bedtime|country|love|funny story|poem|song|sketch, my|main character|characters, word problem, puzzle|homework|maths|math`)
	lessons  = prose.NewList(`quiz|test|drill me, how do i|you say, translate, practice|practise my, correct my, flashcards`)
	routines = prose.NewList(`every|daily|weekly|mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekends|weekdays|mornings|evenings|nights`)
	speakers = prose.NewList(`i|my|we|our`)
	venues   = prose.NewList(`the shop|museum|bank|restaurant`)
	teams    = prose.NewList(`our|we`)
	owners   = prose.NewList(`my|our|we|us|ours|mine`)
)

// after returns the scene once a clause has been read.
func (s scene) after(clause prose.Clause) scene {
	words := clause.Words
	s.play = plays.In(words) || s.play && !curtains.In(words)
	s.personal = s.personal || owners.In(words) || prose.Kin.In(words) || words[0].Key == "i" && prose.KeyAt(words, 1) == "have"
	s.story = s.story || stories.In(words)
	s.atWork = s.atWork || teams.In(words) && (workpieces.In(words) || projectParts.In(words) || namesTechnology(words))
	if s.lesson == "" && (lessons.In(words) || kinds.Find(words).Label == "tongue" && languageOf(words) == "en" && !s.atWork) {
		s.lesson = languageOf(words)
	}
	return s
}

// explains reports whether the scene accounts for a draft, so that it tells nothing of the user's own world.
func (s scene) explains(d *draft) bool {
	words := d.words
	switch {
	case d.clause.Noted || d.clause.Aside:
		return false
	case s.play, s.lesson != "" && languageOf(words) != s.lesson:
		return true
	case d.clause.Mood != prose.Stating || speakers.In(words) || personalEffects.In(words) || prose.SubjectOf(words).Self || languageOf(words) != "en":
		return false
	case s.story:
		return !d.isDated() && !routines.In(words) && !d.resolved
	}
	return !s.atWork && !d.answering && !d.resolved && !s.isTiedToUser(d)
}

// isTiedToUser reports whether a statement with no "my" in it is still about the user's life or work.
func (s scene) isTiedToUser(d *draft) bool {
	words := d.words
	if isAboutSomeone(words) && (s.personal || relations.In(words)) || introducesSelf(words) || tastes.In(words) {
		return true
	}
	return touchesLife(words) && !venues.In(words[:min(2, len(words))]) || d.isDated() || obligations.In(words) || projectParts.In(words) || hasSetting(words)
}

// isAboutSomeone finds "Bruno is 4". Those who capitalise one name but not their sentences mean it.
func isAboutSomeone(words []prose.Word) bool {
	return isProperName(words, 0) && !kinds.Starts(words, 0) && prose.SubjectOf(words).Rest <= 2
}

// hasSetting reports whether the words give a value that could only be one's own: a path, an address, a version.
func hasSetting(words []prose.Word) bool {
	return slices.ContainsFunc(words[1:], func(w prose.Word) bool {
		return strings.ContainsAny(w.Key, "/_.@#") && !w.Is(prose.Mark) || w.Key == "port"
	})
}

func namesTechnology(words []prose.Word) bool {
	return strings.HasPrefix(kinds.Find(words).Label, "tech ")
}

func touchesLife(words []prose.Word) bool {
	return lifeMatters.In(words) || prose.Kin.In(words) || traits.In(words) || routines.In(words) || homes.In(words) || standingRules.In(words) && presentCopulas.In(words) || vitals.In(words) || owners.In(words)
}
