package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

const maxEntities = 12

// A mention is the words from up to to, which name an entity.
type mention struct {
	from, to int
	entity   curate.Entity
}

// GraphOf returns the entities that a memory names, with their aliases, and the relations that it states between them.
func GraphOf(text string) curate.Graph {
	text = memory.Head(text, maxStatementBytes)
	return graphOf(text, prose.Words(text))
}

// graphOf spells names from text, or from the words alone if it is empty.
func graphOf(text string, words []prose.Word) curate.Graph {
	mentions := findMentions(text, words)
	var graph curate.Graph
	subject := 0
	for i := 1; i < len(mentions); i++ {
		between := words[mentions[i-1].to:mentions[i].from]
		if len(between) == 1 && (between[0].Key == "and" || between[0].Key == ",") && len(graph.Relations) > 0 && subject < i-1 {
			// "A depends on B and C", unless C starts a clause of its own.
			if last := graph.Relations[len(graph.Relations)-1]; last.To == mentions[i-1].entity.Name && !prose.IsVerb(words, mentions[i].to) {
				graph.Relations = append(graph.Relations, curate.Relation{From: last.From, Label: last.Label, To: mentions[i].entity.Name})
				continue
			}
		}
		if prose.KeyAt(between, 0) == "and" && subject < i-1 {
			between = between[1:]
		} else {
			subject = i - 1
		}
		if label := relationBetween(between); label != "" {
			from, to := &mentions[subject].entity, &mentions[i].entity
			graph.Relations = append(graph.Relations, curate.Relation{From: from.Name, Label: label, To: to.Name})
			ends := relationEnds[label]
			refine(from, ends[0])
			refine(to, ends[1])
		}
	}
	for _, m := range mentions {
		if !slices.ContainsFunc(graph.Entities, func(e curate.Entity) bool { return strings.EqualFold(e.Name, m.entity.Name) }) {
			graph.Entities = append(graph.Entities, m.entity)
		}
	}
	return graph
}

func refine(entity *curate.Entity, kind string) {
	if entity.Type == "thing" && kind != "" {
		entity.Type = kind
	}
}

// relationBetween returns the relation that the words between two names state, if they state nothing else.
func relationBetween(words []prose.Word) string {
	match := relations.At(words, relationGlue.Skip(words, 0))
	if !match.Found() || relationGlue.Skip(words, match.To) != len(words) {
		return ""
	}
	return match.Label
}

func findMentions(text string, words []prose.Word) []mention {
	var mentions []mention
	spell := func(from, to int) string {
		if text == "" {
			return words[from].Text
		}
		return prose.Spelling(text, words[from:to])
	}
	for i := 0; i < len(words) && len(mentions) < maxEntities; i++ {
		end, kind := nameAt(words, i)
		if end == i {
			continue
		}
		m := mention{i, end, curate.Entity{Name: spell(i, end), Type: kind}}
		if from, to, after := aliasAt(words, end); to > from {
			m.entity.Aliases, m.to = []string{spell(from, to)}, after
		}
		mentions = append(mentions, m)
		i = m.to - 1
	}
	return mentions
}

// nameAt returns the end and the type of the name that starts at words[i]. The end is i if none does.
func nameAt(words []prose.Word, i int) (end int, kind string) {
	known := kinds.At(words, i)
	kind = entityType(known.Label)
	w := words[i]
	switch {
	case known.Found() && kind == "" || prose.IsWeekday(w.Key) || prose.Month(w) > 0 || !prose.Telling(w) || w.Is(prose.Numeric|prose.Unspaced):
		return i, ""
	case known.Found() && (known.To > i+1 || known.To == len(words) || !words[known.To].Is(prose.Capital)):
		return known.To, kind
	case projectNouns.Has(prose.KeyAt(words, i+1)) && !commonOpenings.Has(w.Key) && !prose.Verbs.Has(w.Key) && !prose.IsPast(w.Key):
		return i + 2, "project"
	case !isProperName(words, i):
		return i, ""
	}
	for end = i + 1; end < min(len(words), i+4) && words[end].Is(prose.Capital) && prose.Telling(words[end]) && !prose.IsWeekday(words[end].Key); {
		end++
	}
	switch before := naming.Find(words[max(0, i-1):i]); {
	case prose.Kin.Starts(words, i-1), before.Found() && prose.Kin.Starts(words, i-2) && words[i-2].Key != "client", titles.Has(w.Key), prose.KeyAt(words, end) == ":" && i == 0:
		return end, "person"
	case companySuffixes.Has(words[end-1].Key):
		return end, "organisation"
	case prose.KeyAt(words, i-1) == "project":
		return end, "project"
	}
	if lead := prose.Attributes.Find(words[max(0, i-3):i]); lead.Label == "home" {
		return end, "place"
	} else if lead.Label == "employer" {
		return end, "organisation"
	}
	return end, "thing"
}

// isProperName takes a sentence's first word for a name only if a verb, an alias or a second capital follows it.
func isProperName(words []prose.Word, i int) bool {
	w := words[i]
	if !w.Is(prose.Capital) || commonOpenings.Has(w.Key) || prose.Kin.Has(w.Key) {
		return w.Is(prose.Technical) && !w.Is(prose.Capital) && w.Key[0] >= 'a' && w.Key != w.Text
	}
	if prose.IsName(words, i) {
		// German capitalises every noun.
		return !germanArticles.Starts(words, i-1)
	}
	next := prose.Adverbs.Skip(words, i+1)
	if next >= len(words) || prose.Verbs.Has(w.Key) || prose.Adverbs.Has(w.Key) || labels.Has(w.Key) || lifeMatters.Has(w.Key) || projectParts.Has(w.Key) && !relations.Starts(words, next) || strings.HasSuffix(w.Key, "ing") && !relations.Starts(words, next) || len(w.Key) > 5 && prose.IsPast(w.Key) {
		return false
	}
	if next == i+1 && words[next].Is(prose.Capital) && relations.Starts(words, next+1) {
		return true
	}
	key := words[next].Key
	return prose.IsVerb(words, next) && key != "are" && key != "must" && (!strings.HasSuffix(w.Key, "s") || strings.HasSuffix(key, "s") || prose.IsPast(key)) || key == "s" || key == "(" || key == ":" || key == "," && aliasLeads.Starts(words, next+1) ||
		aliasLeads.Starts(words, next) || relations.Starts(words, next) && !prose.IsVerb(words, next+1)
}

// aliasAt reads "(Postgres)" or "aka Postgres" after a name.
func aliasAt(words []prose.Word, at int) (from, to, after int) {
	bracketed := prose.KeyAt(words, at) == "("
	from = at
	if bracketed || prose.KeyAt(words, at) == "," {
		from++
	}
	lead := aliasLeads.At(words, from)
	if !lead.Found() && !bracketed {
		return 0, 0, 0
	}
	from = lead.To
	if prose.KeyAt(words, from) == `"` {
		from++
	}
	for to = from; to < min(len(words), from+3) && prose.Telling(words[to]) && !words[to].Is(prose.Numeric) &&
		(words[to].Is(prose.Capital|prose.Technical) || to == from && (lead.Found() || kinds.Starts(words, to))); {
		to++
	}
	for after = to; prose.KeyAt(words, after) == `"` || prose.KeyAt(words, after) == ")" || prose.KeyAt(words, after) == ","; {
		after++
	}
	if bracketed && after == to {
		return 0, 0, 0
	}
	return from, to, after
}

func entityType(kind string) string {
	switch {
	case strings.HasPrefix(kind, "tech "):
		return "technology"
	case kind == "place":
		return kind
	}
	return ""
}
