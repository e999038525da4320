package main

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/eval"
	"cairn/backend/curate/rules"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/memory"
)

func lines(name string) []string {
	return strings.FieldsFunc(string(must(os.ReadFile(examplesDir+name))), func(r rune) bool { return r == '\n' || r == '\r' })
}

// labelled reads lines that start with +, - or ?, or with a grade from 0 for no to 9 for yes.
func labelled(name string) (all []example) {
	for _, line := range lines(name) {
		all = append(all, graded(line))
	}
	return all
}

func graded(line string) example {
	label := float64(strings.IndexByte("-?+", line[0])) / 2
	if label < 0 {
		label = float64(line[0]-'0') / 9
	}
	return example{text: line[2:], group: line, source: "written", label: label, weight: 1}
}

func statements() (all []example) {
	for _, setting := range []string{"work", "life", "abroad"} {
		for label, kind := range []string{"passing", "lasting"} {
			for _, text := range lines(setting + "-" + kind + ".txt") {
				all = append(all, example{text: text, group: strings.ToLower(text), source: setting, label: float64(label), weight: 1})
			}
		}
	}
	return all
}

// pointing finds the passing statements that may well present a text, and so are no use as examples of the opposite.
var pointing = regexp.MustCompile(`\b(?:this|these|here|following|said|says|wrote|pretend|imagine|suppose)\b`)

// sentenceExamples sets a file's few sentences against all ordinary statements.
func sentenceExamples(name string) []example {
	all := labelled(name)
	for i := range all {
		all[i].weight = 4
	}
	for _, e := range statements() {
		if e.label == 1 || !pointing.MatchString(e.text) {
			e.label, e.source = 0, "statements"
			all = append(all, e)
		}
	}
	all = append(all, earnestSentences()...)
	for i, e := range all {
		all[i].features = sift.HandoverFeatures(e.text)
	}
	return all
}

// earnestSentences returns those of the tuning turns that state a fact, and of the user's turns just before them.
func earnestSentences() (all []example) {
	credulous := &sift.Model{Handover: sift.Head{Bias: math.MinInt16}, Play: sift.Head{Bias: math.MinInt16}}
	for _, c := range must(eval.TuningCases(os.DirFS(setsDir))).Conversations {
		earnest := map[int]bool{}
		for _, d := range credulous.Drafts(c.Passage) {
			if c.Worth(curate.Candidate{Text: d.Text}) == 1 {
				earnest[d.Turn], earnest[d.Turn-2] = true, true
			}
		}
		for i, turn := range c.Passage.Turns {
			if own, _ := credulous.Own(turn.Text); earnest[i] && turn.Role == memory.User && !strings.Contains(turn.Text, "\n") {
				for _, sentence := range own {
					if !pointing.MatchString(sentence) {
						all = append(all, example{text: sentence, group: sentence, source: "tuning", weight: 0.5})
					}
				}
			}
		}
	}
	return all
}

func saidExamples(m *sift.Model) (all []example) {
	for i, e := range statements() {
		if e.features = sift.FeaturesOf(e.text); e.source == "work" && i%2 == 0 {
			e.features = sift.FeaturesOf(e.text, "in a project")
		}
		all = append(all, e)
	}
	for _, e := range labelled("chat.txt") {
		e.source, e.features = "chat", sift.FeaturesOf(e.text)
		all = append(all, e)
	}
	for _, e := range labelled("answers.txt") {
		question, answer, _ := strings.Cut(e.text, "? ")
		e.source, e.features = "answers", sift.AnswerFeatures(question+"?", answer)
		all = append(all, e)
	}
	for _, c := range must(eval.TuningCases(os.DirFS(setsDir))).Conversations {
		for _, whole := range m.Drafts(c.Passage) {
			for _, d := range append(whole.Parts, whole) {
				label := c.Worth(rules.Describe(d.Text, c.Passage.Turns[d.Turn].Time, memory.User))
				all = append(all, example{
					text: d.Text, group: strings.ToLower(whole.Text),
					source: "tuning", label: label, weight: 1, features: d.Features,
				})
			}
		}
	}
	return all
}

// commit tells a written example that has a subject and a reason.
var commit = regexp.MustCompile(`^[^:.]{15,70}: [A-Z]`)

func lessonExamples() []example {
	all := labelled("lessons.txt")
	for i, e := range all {
		context := []string{"in a reply", "paragraph 0", "depth 0", "closes turn"}
		if subject := commit.FindString(e.text); subject != "" {
			e.text, context = e.text[len(subject)-1:], []string{"in a commit", "item 0"}
		}
		all[i].features = sift.LessonFeatures(all[i].text, sift.Sentences(e.text), context...)
	}
	return all
}

func pairExamples() (all []example) {
	pairs := must(eval.TuningCases(os.DirFS(setsDir))).Pairs
	for _, e := range labelled("pairs.txt") {
		a, b, _ := strings.Cut(e.text, " | ")
		pairs = append(pairs, eval.TuningPair{Earlier: statement(a), Later: statement(b), Update: e.label == 1, Source: e.source})
	}
	for i, p := range pairs {
		e := example{
			text: p.Earlier.Text, later: p.Later.Text, group: p.Earlier.Text, source: p.Source,
			weight: 1, features: sift.PairFeatures(p.Earlier, p.Later),
		}
		if p.Update {
			e.label, e.weight = 1, 1.5
		} else if p.Source == "further" {
			// These were written to mislead, and to ask about one does little harm.
			e.weight = 0.3
		}
		// Most of a memory's neighbours have nothing to do with it.
		all = append(all, e)
		other := pairs[(i+len(pairs)/3)%len(pairs)].Later
		if !slices.ContainsFunc(sift.Stems(other.Text), func(stem string) bool { return slices.Contains(sift.Stems(p.Earlier.Text), stem) }) {
			all = append(all, example{
				text: e.text, later: other.Text, group: e.group, source: "unrelated", weight: 0.5, features: sift.PairFeatures(p.Earlier, other),
			})
		}
	}
	return all
}

func statement(text string) curate.Statement {
	return curate.Statement{Text: text, Type: rules.Describe(text, time.Time{}, memory.User).Type}
}
