package sift

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/episode"
	"cairn/backend/index"
)

const (
	minLessonBytes = 100
	// A shorter item of a list, unless it is a whole sentence, only makes sense in its list.
	minItemBytes = 170
	// A fix is joined to a cause that is at most this many paragraphs before it.
	fixWithin = 3
)

var (
	// Talk is said to someone at some moment, and means nothing later.
	talk = regexp.MustCompile(`\b(?:I|[Mm]y|me|[Yy]ou(?:'re| were| just)|[Ll]et's|[Ll]ines? \d+|above|below|[Oo]ption [A-D1-9])\b|^(?:Here|Now|Want|All \w+ pass)`)
	// What is guessed at, or thought aloud, is often found wrong a turn later.
	unsure = regexp.MustCompile(`(?i)\b(?:probably|presumably|likely|maybe|perhaps|honestly|hmm|interesting|but wait|seems to|appears to)\b|\|-|^Merge `)
	// A run that opens like this leans on what came before it.
	leaning = regexp.MustCompile(`^(?:It|Its|This|That|These|Those|They|Both|So|But|And|Or|Also|Then|However|Instead|Which|Same|Either|Otherwise|Plus)\b`)
	opener  = regexp.MustCompile(`^(?:Yes|No|Yeah|Right|Exactly|Done|Fixed|Found it|Confirmed|Agreed|Correct|Ah|OK|Actually|(?:Good|Great|Fair) \w+|You're (?:\w+ )?right)(?:[,:!]| [-—]) +`)
	cause   = regexp.MustCompile(`(?i)^(?:the )?(?:\w+ )?(?:problem|cause|bug|issue)\b`)
	fix     = regexp.MustCompile(`(?i)^(?:the )?(?:fix|solution)\b`)
	// commitLead is the hash or the address before a message, and the kind of change that some teams put first.
	commitLead = regexp.MustCompile(`^(?:[0-9a-f]{7,40} |https://\S+ )?(?:[a-z]+(?:\([\w-]+\))?!?: )?`)
	commitItem = regexp.MustCompile(`(?:(?:^| )(?:#+ \w+|[-*]))+ `)
)

// signs let a few hundred labels count for all the ways of saying one thing.
var signs = map[string]*regexp.Regexp{
	"reason":  regexp.MustCompile(`(?i)\b(?:because|since|caus\w+|due to|so|prevent\w*|avoid\w*|otherwise)\b`),
	"fault":   regexp.MustCompile(`(?i)\b(?:fail\w*|br[eo]a?k\w*|silently|bug|never|didn't|doesn't|wasn't|weren't|missing|stale|incorrectly)\b`),
	"before":  regexp.MustCompile(`(?i)\b(?:was|were|previously|instead of|rather than)\b`),
	"guess":   regexp.MustCompile(`(?i)\b(?:could|would|might|may|should|consider|probably|likely|seems?|maybe)\b|'d `),
	"review":  regexp.MustCompile(`(?i)\b(?:tests?|coverage|comments?|review\w*|feedback|plan|PR|merge|correct(?:ly)?|fine|good)\b`),
	"place":   regexp.MustCompile("\\w:\\d+|#\\d|\\b[0-9a-f]{7,}\\b|^`[^`]+` [-—]"),
	"address": regexp.MustCompile(`(?i)\b(?:you|your|we|our|still|already|actually|just|here)\b`),
}

// A run is adjacent sentences of one paragraph, under a heading.
type run struct {
	heading   string
	sentences []string
	line      int
	listed    bool
}

func (r run) is(label *regexp.Regexp) bool {
	return label.MatchString(r.heading) || label.MatchString(plain(r.sentences[0]))
}

func plain(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "**", "")), " ")
}

// replyDrafts returns a draft for each paragraph of a reply that could stand alone, with the one that completes it.
func replyDrafts(text string, episode ...string) (drafts []Draft) {
	runs := runsOf(text)
	for i := 0; i < len(runs); i++ {
		r, context := runs[i], append([]string{"in a reply", "paragraph " + few(i)}, episode...)
		quotes := fitting(r.sentences, curate.MaxCandidateBytes)
		if len(quotes) == 0 || leaning.MatchString(plain(quotes[0])) {
			continue
		}
		if j := sequel(runs, i); j > i {
			more := fitting(runs[j].sentences, max(curate.MaxCandidateBytes/2, curate.MaxCandidateBytes-len(joined(quotes))-2))
			if first := fitting(quotes, curate.MaxCandidateBytes-len(joined(more))-2); len(first) > 0 && len(more) > 0 {
				quotes, context, i = slices.Concat(first, more), append(context, "with its sequel"), j
			}
		}
		whole := joined(quotes)
		if r.listed {
			if context = append(context, "in a list"); len(whole) < minItemBytes && !endsIn(whole, ".") {
				continue
			}
		}
		for _, word := range index.Words(r.heading) {
			context = append(context, "under "+word)
		}
		var rest []string
		for j := i + 1; j < min(i+1+fixWithin, len(runs)) && (runs[j].heading == runs[i].heading || runs[j].is(fix)); j++ {
			rest = append(rest, runs[j].sentences...)
		}
		drafts = appendLesson(drafts, Draft{Text: whole, Quotes: quotes}, rest, context)
	}
	return drafts
}

// sequel returns the run that gives the fix for runs[i], or else goes on from it. It returns i if there is none.
func sequel(runs []run, i int) int {
	r := runs[i]
	for j := i + 1; j < min(i+1+fixWithin, len(runs)) && !r.is(fix); j++ {
		if runs[j].is(fix) && (r.is(cause) || j == i+1 && !r.listed) {
			return j
		}
		if runs[j].is(cause) && runs[j].heading != r.heading {
			break
		}
	}
	if i+1 < len(runs) && runs[i+1].line <= r.line+2 && !r.listed && !runs[i+1].listed && leaning.MatchString(runs[i+1].sentences[0]) {
		return i + 1
	}
	return i
}

func runsOf(text string) (runs []run) {
	heading, fenced := "", false
	for n, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced || line == "" || line[0] == '>' || line[0] == '|':
		case line[0] == '#' || len(line) < 60 && endsIn(line, ":"):
			heading = plain(strings.TrimLeft(line, "# "))
		default:
			if said := statements(Sentences(bullet.ReplaceAllString(line, ""))); len(said) > 0 {
				runs = append(runs, run{heading, said, n, bullet.MatchString(line)})
			}
		}
	}
	return runs
}

// statements returns the first stretch of sentences that are not talk.
func statements(all []string) (kept []string) {
	for _, sentence := range all {
		if len(kept) == 0 {
			sentence = opener.ReplaceAllString(sentence, "")
		}
		slight := len(kept) == 0 && strings.Count(sentence, " ") < 4 && !strings.HasPrefix(sentence, "**")
		if !slight && !talk.MatchString(sentence) && !endsIn(sentence, ":?!…") {
			kept = append(kept, sentence)
		} else if len(kept) > 0 {
			break
		}
	}
	return kept
}

// commitDrafts returns each commit's subject with its reason. It reads no other step: what tools print is untrusted.
func commitDrafts(work string) (drafts []Draft) {
	for step := range episode.Steps(work) {
		subject, body, _ := strings.Cut(commitLead.ReplaceAllString(step.Text, ""), " — ")
		if step.Verb != episode.Committed && step.Verb != episode.Proposed {
			continue
		}
		items := commitItem.Split(body, -1)
		for i, item := range items {
			var rest []string
			for _, next := range items[i+1:] {
				rest = append(rest, statements(Sentences(next))...)
			}
			reason := fitting(statements(Sentences(item)), curate.MaxCandidateBytes-len(subject)-2)
			context := []string{"in a commit", "item " + size(i)}
			if why := joined(reason); why != "" && why[0] != '[' && (i == 0 || len(why) >= minLessonBytes) {
				drafts = appendLesson(drafts, Draft{Text: subject + ": " + why, Quotes: append([]string{subject}, reason...)}, rest, context)
			}
		}
	}
	return drafts
}

// fitting returns as many whole sentences as there is room for.
func fitting(all []string, room int) []string {
	n := 0
	for n < len(all) && len(joined(all[:n+1])) <= room {
		n++
	}
	return all[:n:n]
}

func joined(all []string) (text string) {
	for _, sentence := range all {
		if text != "" && !endsIn(text, ".") {
			text += "."
		}
		text = plain(text + " " + sentence)
	}
	return text
}

// appendLesson finishes a draft. The sentences after it fill the room that is left, as long as they go on in its vein.
func appendLesson(drafts []Draft, d Draft, rest, context []string) []Draft {
	if unsure.MatchString(d.Text) || len(d.Text) < minLessonBytes || len(d.Text) > curate.MaxCandidateBytes {
		return drafts
	}
	d.Lesson, d.Features, d.Whole = true, LessonFeatures(d.Text, context...), d.Text
	for _, sentence := range rest {
		strays := slices.ContainsFunc([]string{"guess", "review", "address"}, func(name string) bool { return signs[name].MatchString(sentence) })
		longer := joined([]string{d.Whole, sentence})
		if strays || unsure.MatchString(sentence) || sentence[0] == '[' || len(longer) > curate.MaxCandidateBytes {
			break
		}
		d.Whole, d.Quotes = longer, append(d.Quotes, sentence)
	}
	return append(drafts, d)
}

// LessonFeatures adds to a lesson's words how often it shows each sign.
func LessonFeatures(text string, context ...string) Features {
	f := FeaturesOf(text, context...)
	for _, name := range slices.Sorted(maps.Keys(signs)) {
		f.add(math.Sqrt(float64(len(signs[name].FindAllStringIndex(text, 4)))), "sign of "+name)
	}
	f.add(float64(len(text))/curate.MaxCandidateBytes, "bytes used")
	return f
}
