package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

const maxOfferBytes = 8 << 10

// readAssent turns "yes, the second one" or "ok, let's do that" into the decision that it makes.
func (e *extraction) readAssent(index int) bool {
	turns := e.passage.Turns
	if index == 0 || turns[index-1].Role != memory.Assistant {
		return false
	}
	reply := prose.Words(memory.Head(turns[index].Text, 200))
	offer := memory.Head(turns[index-1].Text, maxOfferBytes)
	chosen := echoedOption(offer, reply)
	if chosen == "" && !prose.Assents(reply) || e.scene.play {
		return false
	}
	if stop := slices.IndexFunc(reply[min(3, len(reply)):], func(w prose.Word) bool { return w.Key == "." || w.Key == "。" }); stop >= 0 {
		reply = reply[:stop+3]
	}
	if chosen == "" {
		chosen = choose(offer, reply)
	}
	if chosen == "" || e.settlesLittle(index, prose.Words(chosen), reply) {
		return false
	}
	c := curate.Candidate{Type: memory.Decision, Confidence: likely, Importance: 0.7, Quotes: []curate.Quote{
		{Turn: index - 1, Text: chosen}, {Turn: index, Text: prose.Spelling(turns[index].Text, reply)},
	}}
	c.Text = decisionLabels[languageOf(prose.Words(chosen+" "+c.Quotes[1].Text))] + strings.ReplaceAll(chosen, "**", "")
	if index >= 2 && turns[index-2].Role == memory.User {
		if topic := e.topicOf(index - 2); topic != "" {
			c.Text += " (" + topic + ")"
			c.Quotes = append(c.Quotes, curate.Quote{Turn: index - 2, Text: topic})
		}
	}
	return e.keep(c, turns[index])
}

// echoedOption returns the option that a reply picks by its name, or "".
func echoedOption(offer string, reply []prose.Word) string {
	echo := prose.Echo(offer, reply)
	if len(echo) == 0 || prose.Ordinal(reply) != 0 {
		return ""
	}
	name, options := prose.Spelling(offer, echo), listedOptions(offer)
	if len(options) == 0 && prose.KeyAt(reply, 0) == "the" {
		options = inlineOptions(offer)
	}
	naming := slices.DeleteFunc(options, func(option string) bool { return !strings.Contains(option, name) })
	if len(naming) == 1 && !chores.Starts(prose.Words(naming[0]), 0) {
		return naming[0]
	}
	words := prose.Words(offer)
	if workpieces.In(echo) || moods.In(echo) || chores.In(words) && !kinds.In(echo) && !commitments.In(reply) || len(echo) == 1 && !isSpecific(echo) && !commitments.In(reply) && !isSpecific(words[1:]) || !alternatives.In(words) && !proposals.In(words) && len(reply) == len(echo) {
		return ""
	}
	return name
}

// choose returns the words of the offer that a reply accepts, or "".
func choose(offer string, reply []prose.Word) string {
	options := listedOptions(offer)
	pick := prose.Ordinal(reply)
	if pick == 0 {
		if len(options) > 1 && !recommendations.In(prose.Words(offer)) || isSpecific(reply[1:]) && isChoice(reply[acknowledgements.Skip(reply, 0):]) {
			return ""
		}
		return proposal(offer, commitments.In(reply))
	}
	if countsSomething(reply) {
		return ""
	}
	if len(options) < 2 {
		options = inlineOptions(offer)
	}
	if pick < 0 {
		pick = len(options)
	}
	if len(options) < 2 || pick > len(options) || chores.Has(prose.Fold(strings.SplitN(options[pick-1], " ", 2)[0])) {
		return ""
	}
	return options[pick-1]
}

// countsSomething tells "the second line is wrong" from "the second one".
func countsSomething(reply []prose.Word) bool {
	at := ordinalWords.Find(reply)
	return at.Found() && at.To+1 < len(reply) && prose.Telling(reply[at.To]) && !pickNouns.Starts(reply, at.To) && prose.IsVerb(reply, at.To+1)
}

// listedOptions returns the heads of an offer's numbered items, or else of its bullets.
func listedOptions(offer string) []string {
	var numbered, bullets []string
	for line := range strings.Lines(offer) {
		line = strings.TrimLeft(strings.TrimSpace(line), "# ")
		words := prose.Words(memory.Head(line, 400))
		at := 0
		for prose.KeyAt(words, at) == "*" && !strings.HasPrefix(line, "* ") {
			at++
		}
		if prose.KeyAt(words, at) == "option" {
			at++
		}
		switch {
		case len(words) < at+2:
		case len(words[at].Key) == 1 && !words[at].Is(prose.Mark) && words[at+1].IsOneOf(".):—,"):
			numbered = append(numbered, optionHead(line, words[at+2:]))
		case strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "• "):
			bullets = append(bullets, optionHead(line, words[1:]))
		}
	}
	if len(numbered) > 1 {
		return numbered
	}
	return bullets
}

// optionHead is an option without the sales talk that follows it.
func optionHead(text string, words []prose.Word) string {
	for len(words) > 0 && (words[0].Is(prose.Mark) && words[0].Key != "`" || words[0].Key == "or") {
		words = words[1:]
	}
	for i := range words {
		if i > 0 && (asides.Starts(words, i) || i > 24 || strings.Contains(text[words[i-1].End:words[i].Start], "\n")) {
			return prose.Spelling(text, words[:i])
		}
	}
	return prose.Spelling(text, words)
}

// inlineOptions reads "(1) this (2) that", and "We could use this or that".
func inlineOptions(offer string) []string {
	words := prose.Words(offer)
	var starts []int
	for i, w := range words {
		if len(w.Key) == 1 && (w.Key[0] == byte('1'+len(starts)) || w.Key[0] == byte('a'+len(starts))) && i+1 < len(words) && (words[i+1].IsOneOf(".):") || prose.KeyAt(words, i-1) == "option") {
			starts = append(starts, i)
		}
	}
	var options []string
	if len(starts) > 1 {
		for i, start := range starts {
			end := append(starts[1:len(starts):len(starts)], len(words))[i]
			options = append(options, strings.TrimSuffix(optionHead(offer, words[min(start+2, end):end]), " or"))
		}
		return options
	}
	for _, sentence := range sentences(words) {
		if !slices.ContainsFunc(sentence, func(w prose.Word) bool { return w.Key == "or" }) {
			continue
		}
		sentence = sentence[max(proposals.Find(sentence).To, slices.IndexFunc(sentence, func(w prose.Word) bool { return w.Key == ":" })+1):]
		for len(sentence) > 0 {
			end := slices.IndexFunc(sentence, func(w prose.Word) bool { return w.Key == "or" || w.Key == "," })
			if end < 0 {
				end = len(sentence)
			}
			if option := sentence[:end]; countTelling(option) > 0 && !asides.Starts(option, 0) {
				options = append(options, optionHead(offer, option))
			}
			sentence = sentence[min(end+1, len(sentence)):]
		}
		break
	}
	return options
}

// proposal returns the one lasting thing that an offer proposes. "Shall I run the tests?" is not one.
func proposal(offer string, committed bool) string {
	for _, sentence := range sentences(prose.Words(offer)) {
		lead := proposals.Find(sentence)
		rest := sentence[lead.To:]
		if !lead.Found() || countTelling(rest) == 0 || prose.Negated(sentence[:lead.To]) || dangles(rest) && (prose.KeyAt(rest, 1) != "it" || !isSpecific(rest)) ||
			slices.ContainsFunc(rest, func(w prose.Word) bool { return w.Key == "or" }) {
			continue
		}
		lasting := lead.Label == "advice" && isSpecific(rest) && !chores.Has(rest[0].Key) || adoptions.Starts(rest, 0) && (isSpecific(rest) || committed) || (lead.Label == "advice" || isSpecific(rest) && !workpieces.In(rest) || recurring.In(rest)) && committed && !chores.Has(rest[0].Key)
		if lasting && (committed || strings.Contains(offer[rest[0].Start:], "?")) && (!scraps.In(rest) || kinds.In(rest) || recurring.In(rest)) {
			return optionHead(offer, rest)
		}
	}
	return ""
}

func sentences(words []prose.Word) (all [][]prose.Word) {
	start := 0
	for i, w := range words {
		if w.IsOneOf(".!?。") || i == len(words)-1 {
			all, start = append(all, words[start:i+1]), i+1
		}
	}
	return all
}

// topicOf returns what the user had asked for options on, such as "job queue for the labels", or "".
func (e *extraction) topicOf(turn int) string {
	clauses := e.checker.Clauses(turn)
	for _, clause := range clauses[:min(len(clauses), 3)] {
		words := clause.Words[questionFrames.Skip(clause.Words, 0):]
		if len(words) < len(clause.Words) && clause.Mood != prose.Supposing && len(words) <= 12 && countTelling(words) > 0 && !alternatives.In(words) && !prose.Negated(words) {
			return prose.Spelling(e.passage.Turns[turn].Text, words)
		}
	}
	return ""
}
