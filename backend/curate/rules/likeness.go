package rules

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cairn/backend/curate/rules/precedent"
	"cairn/backend/curate/rules/prose"
)

//go:embed examples/*.txt
var exampleFiles embed.FS

// likenessWeights are learnt from the examples when first needed. examples/README.md describes those.
var likenessWeights = sync.OnceValue(func() precedent.Weights {
	var examples []precedent.Example
	paths, _ := fs.Glob(exampleFiles, "examples/*.txt")
	for _, path := range paths {
		data, _ := exampleFiles.ReadFile(path)
		for line := range strings.Lines(string(data)) {
			if words := prose.Words(line); len(words) > 0 {
				examples = append(examples, precedent.Example{Features: featuresOf(words, strings.Contains(path, "work")), Yes: strings.Contains(path, "lasting")})
			}
		}
	}
	return precedent.Learn(examples)
})

// likeness returns how much a statement is like the examples that last, from 0 to 1.
func likeness(words []prose.Word, atWork bool) float64 {
	return likenessWeights().Chance(featuresOf(words, atWork))
}

// wordClasses let what is learnt of one word count for its like.
var wordClasses = [...]*prose.List{
	prose.Kin, lifeMatters, traits, moods, verdicts, scraps, workpieces, projectParts, remarks, recurring, schedules, obligations, limits, symptoms,
	faults, passing, milestones, chores, lastingVerbs, pursuits, feelings, favourites, longAgo, looseEnds, routes, degrees, groceries, belongings,
	foreignPassing, foreignStatements, foreignSelves, durations, misdeeds, impressions,
}

// featuresOf names what can be seen in a statement: its words, their classes, and the frame of subject and verb.
func featuresOf(words []prose.Word, atWork bool) []string {
	subject := prose.SubjectOf(words)
	verb := verbAt(words, subject.Rest)
	who, tense, does := subjectKind(words, subject), tenseAt(words, verb), tokenAt(words, verb)
	features := []string{
		"any", "length " + strconv.Itoa(min(countTelling(words), 6)), "last " + tokenAt(words, len(words)-1),
		"who " + who + strconv.FormatBool(atWork), "tense " + who + " " + tense, "verb " + does, "verb " + who + " " + does,
		"after " + does + " " + shapeAt(words, verb+1), "frame " + who + " " + tense + " " + shapeAt(words, verb+1) + " " + shapeAt(words, verb+2),
		"head " + tokenAt(words, subject.Rest-1), "opens " + shapeAt(words, 0) + " " + shapeAt(words, 1) + " " + shapeAt(words, 2),
	}
	for _, date := range prose.Dates(words, time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC), true) {
		features = append(features, "date "+date.Unit+" "+strconv.FormatBool(namesDay(words[date.From:date.To])))
	}
	for i := range words {
		part := "before "
		if i >= subject.Rest {
			part = "after "
		}
		features = append(features, "word "+tokenAt(words, i), "pair "+tokenAt(words, i-1)+" "+tokenAt(words, i), "shape "+part+shapeAt(words, i))
		for class, list := range wordClasses {
			if list.Starts(words, i) {
				features = append(features, "class "+part+strconv.Itoa(class))
			}
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

func subjectKind(words []prose.Word, subject prose.Subject) string {
	switch first := words[0].Key; {
	case subject.Self && subject.Rest == 0:
		return "unspoken"
	case subject.Rest >= len(words):
		return "fragment"
	case !prose.Telling(words[0]):
		return first
	case endsInPlural(prose.KeyAt(words, subject.Rest-1)):
		return "plural"
	}
	return "bare"
}

func endsInPlural(key string) bool {
	return strings.HasSuffix(key, "s") && !strings.HasSuffix(key, "ss")
}

func tenseAt(words []prose.Word, verb int) string {
	switch key, next := prose.KeyAt(words, verb), prose.KeyAt(words, prose.Adverbs.Skip(words, verb+1)); {
	case presentCopulas.Has(key) && strings.HasSuffix(next, "ing"):
		return "ongoing"
	case presentCopulas.Has(key) && prose.IsPast(next):
		return "passive"
	case presentCopulas.Has(key):
		return "is"
	case prose.IsPast(key) || key == "was" || key == "were":
		return "past"
	case prose.Auxiliaries.Has(key) || key == "would":
		return key
	}
	return "present"
}

// tokenAt is a word's stem, or what sort of value it is.
func tokenAt(words []prose.Word, i int) string {
	switch {
	case i < 0 || i >= len(words):
		return ""
	case prose.IsNumber(words[i]) || prose.IsWeekday(words[i].Key) || prose.Month(words[i]) > 0 || kinds.Starts(words, i):
		return shapeAt(words, i)
	case !prose.Telling(words[i]) || prose.IsPast(words[i].Key) || strings.HasSuffix(words[i].Key, "ing"):
		return words[i].Key
	}
	return prose.Stem(words[i].Key)
}

// shapeAt is a small word itself, and of any other only what its spelling shows.
func shapeAt(words []prose.Word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	switch w, kind := words[i], kinds.At(words, i).Label; {
	case !prose.Telling(w):
		return w.Key
	case prose.IsNumber(w):
		return "<number>"
	case prose.IsWeekday(w.Key) || prose.Month(w) > 0:
		return "<day>"
	case kind != "":
		return "<" + strings.Fields(kind)[0] + ">"
	case w.Is(prose.Technical):
		return "<technical>"
	case w.Is(prose.Capital) && i > 0:
		return "<name>"
	case prose.IsPast(w.Key):
		return "<ed>"
	case strings.HasSuffix(w.Key, "ing"):
		return "<ing>"
	case endsInPlural(w.Key):
		return "<s>"
	}
	return "<word>"
}
