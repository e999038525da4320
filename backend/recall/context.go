package recall

import (
	"cmp"
	"slices"
	"strings"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// standingPercent is the most of a query's budget that core and summaries may take.
	standingPercent = 40
	// minExcerptTokens is the shortest excerpt that is worth its heading.
	minExcerptTokens = 12
	// itemsPerBudget keeps one long item from crowding out the rest.
	itemsPerBudget = 5

	opening = "<" + memory.ContextTag + ">\n"
	closing = "</" + memory.ContextTag + ">"
)

// A Context is the text that a model is given.
type Context struct {
	Text   string
	Tokens int
	// Items are the ranked items and the latest messages that it holds.
	Items []memory.ID
	core  []memory.ID
}

// Shows reports whether the context holds an item, in core or after it.
func (c *Context) Shows(item *index.Item) bool {
	return slices.Contains(c.Items, item.ID) || slices.Contains(c.core, item.ID)
}

// Given returns all that the context tells of.
func (c *Context) Given() []memory.ID { return slices.Concat(c.core, c.Items) }

// A Request says what to build a context from.
type Request struct {
	*Query
	Blocks []*Block
	Hits   []*Hit
	Budget int
	// Strategy is one of Strategies. Empty means the first.
	Strategy string
	// Latest are the last messages of a conversation, the latest first.
	Latest []*Hit
	// SkipStanding leaves out core and summaries, for a conversation that has them already.
	SkipStanding bool
	// Given are the items that the conversation has already. Nothing takes their places.
	Given   []memory.ID
	Handoff *Handoff
	// Checkout may be nil.
	Checkout Checkout
}

// Build returns core, then summaries, then the latest messages, then ranked items, within the budget. It is empty when there is nothing to say.
func Build(r Request) Context {
	b := builder{limit: r.Budget - Tokens(opening+closing), named: len(r.Blocks) > 1, projects: &r.Filter.Projects, checkout: r.Checkout}
	whole := b.limit
	var shown []memory.ID
	if !r.SkipStanding {
		if len(r.Hits) > 0 {
			b.limit = min(whole, r.Budget*standingPercent/100)
		}
		if r.Handoff != nil {
			b.limit = max(whole-leastHandoff, 0)
		}
		shown = b.core(r)
		// A question that matches nothing gets no filler.
		if r.Handoff == nil && (len(r.Hits) > 0 || len(r.Terms) == 0) {
			b.summaries(r)
		}
		b.limit = whole
	}
	items := b.latest(r)
	if r.Handoff != nil {
		b.heading = ""
		items = b.handoff(r.Handoff, r.Filter.Now)
	}
	items = append(items, b.ranked(r, slices.Concat(shown, items))...)
	if b.text.Len() == 0 {
		return Context{}
	}
	text := wrap(b.text.String())
	return Context{Text: text, Tokens: Tokens(text), Items: items, core: shown}
}

type builder struct {
	text         strings.Builder
	spent, limit int
	// named says whether lines need their Block's name.
	named    bool
	heading  string
	projects *Projects
	checkout Checkout
}

// room returns the tokens left for a line's text after its prefix and line break.
func (b *builder) room(prefix string) int { return b.limit - b.spent - Tokens(b.heading+prefix) - 1 }

// add writes a line, after the pending heading, if both fit.
func (b *builder) add(line string) bool {
	line = b.heading + oneLine(line) + "\n"
	cost := Tokens(line)
	if b.spent+cost > b.limit {
		return false
	}
	b.text.WriteString(line)
	b.spent += cost
	b.heading = ""
	return true
}

// marks returns what follows an item's id and date.
func (b *builder) marks(block *Block, id memory.ID, project string) (marks string) {
	if b.named {
		marks = " " + block.Name
	}
	if name := b.projects.Foreign(project); name != "" {
		marks += ", project " + oneLine(name)
	}
	if block.Disputed[id] {
		marks += ", disputed"
	}
	return marks
}

func (b *builder) core(r Request) []memory.ID {
	type entry struct {
		*memory.Memory
		block *Block
	}
	var entries []entry
	for _, block := range r.Blocks {
		for i := range block.Core {
			if item := index.MemoryItem(&block.Core[i]); item != nil && r.Filter.Accepts(item) {
				entries = append(entries, entry{&block.Core[i], block})
			}
		}
	}
	slices.SortStableFunc(entries, func(x, y entry) int { return cmp.Compare(y.Priority, x.Priority) })
	var shown []memory.ID
	b.heading = "Core:\n"
	for _, e := range entries {
		if b.add(coreLine(e.Memory, b.marks(e.block, e.ID, e.Scope.Project))) {
			shown = append(shown, e.ID)
		}
	}
	if len(shown) < len(entries) {
		b.add("- " + cutMark)
	}
	return shown
}

func coreLine(m *memory.Memory, marks string) string {
	line := "- [" + m.ID.Short() + marks + "] "
	if m.Label != "" {
		line += m.Label + ": "
	}
	return line + oneLine(strings.TrimSpace(m.Text))
}

// CoreTokens returns what a core entry counts against its Block's cap. The id is given a fixed
// cost, so that whether an entry fits does not depend on chance.
func CoreTokens(m *memory.Memory) int {
	const lineCost = 8
	return lineCost + Tokens(m.Label) + Tokens(oneLine(m.Text))
}

func (b *builder) summaries(r Request) {
	// A summary tells today's story, from memories and messages alike.
	if r.Filter.past() || r.Filter.Only != "" || r.Filter.Narrowing != nil {
		return
	}
	b.heading = "Summary:\n"
	for _, block := range r.Blocks {
		if !r.Without.Has(Topics) && len(r.Terms) > 0 {
			for _, topic := range block.topicsFor(r.Query) {
				b.summary(block, oneLine(topic.title())+": ", topic.Text)
			}
		}
	}
	for _, block := range r.Blocks {
		b.summary(block, "", block.Summary)
	}
}

// sentences keeps the lines of a summary apart on one line.
var sentences = strings.NewReplacer(".\n", ". ", "。\n", "。", "\n", "; ")

func (b *builder) summary(block *Block, title, text string) {
	prefix := "- " + title
	if b.named {
		prefix = "- [" + block.Name + "] " + title
	}
	if room := b.room(prefix); text != "" && room >= minExcerptTokens {
		b.add(prefix + Excerpt(sentences.Replace(text), nil, room))
	}
}
