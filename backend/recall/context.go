package recall

import (
	"cmp"
	"slices"
	"strings"
	"time"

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
	// Items are the ranked items that it holds.
	Items []memory.ID
}

// A Request says what to build a context from.
type Request struct {
	Blocks []*Block
	Hits   []Hit
	Terms  []index.Term
	Filter Filter
	Budget int
	// SkipStanding leaves out core and summaries, for a conversation that has them already.
	SkipStanding bool
}

// Build returns core, then summaries, then ranked items, within the budget. It is empty when there is nothing to say.
func Build(r Request) Context {
	b := builder{limit: r.Budget - Tokens(opening+closing), named: len(r.Blocks) > 1}
	whole := b.limit
	var shown []memory.ID
	if !r.SkipStanding {
		if len(r.Hits) > 0 {
			b.limit = min(whole, r.Budget*standingPercent/100)
		}
		shown = b.core(r)
		// A question that matches nothing gets no filler.
		if len(r.Hits) > 0 || len(r.Terms) == 0 {
			b.summaries(r)
		}
		b.limit = whole
	}
	items := b.ranked(r, shown)
	if b.text.Len() == 0 {
		return Context{}
	}
	text := opening + b.text.String() + closing
	return Context{Text: text, Tokens: Tokens(text), Items: items}
}

type builder struct {
	text         strings.Builder
	spent, limit int
	// named says whether lines need their Block's name.
	named   bool
	heading string
}

// room returns the tokens left for a line's text after its prefix and line break.
func (b *builder) room(prefix string) int { return b.limit - b.spent - Tokens(b.heading+prefix) - 1 }

// add writes a line, after the pending heading, if both fit.
func (b *builder) add(line string) bool {
	line = b.heading + line + "\n"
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
func (b *builder) marks(block *Block, id memory.ID) (marks string) {
	if b.named {
		marks = " " + block.Name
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
		if b.add(coreLine(e.Memory, b.marks(e.block, e.ID))) {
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
	if !r.Filter.AsOf.IsZero() || r.Filter.Only != "" {
		return
	}
	b.heading = "Summary:\n"
	for _, block := range r.Blocks {
		prefix := "- "
		if b.named {
			prefix = "- [" + block.Name + "] "
		}
		if room := b.room(prefix); block.Summary != "" && room >= minExcerptTokens {
			b.add(prefix + Excerpt(block.Summary, nil, room))
		}
	}
}

func (b *builder) ranked(r Request, shown []memory.ID) []memory.ID {
	var items []memory.ID
	said := make(map[string]bool, len(r.Hits))
	share := max(minExcerptTokens*4, (b.limit-b.spent)/max(1, min(itemsPerBudget, len(r.Hits))))
	b.heading = "Recalled:\n"
	for _, hit := range r.Hits {
		if slices.Contains(shown, hit.Item.ID) || said[hit.Item.Text] {
			continue
		}
		prefix := itemPrefix(hit.Item, b.marks(hit.Block, hit.Item.ID))
		room := b.room(prefix)
		if room < minExcerptTokens && len(items) > 0 {
			break
		}
		if b.add(prefix + Excerpt(hit.Item.Text, r.Terms, max(0, min(share, room)))) {
			items = append(items, hit.Item.ID)
			said[hit.Item.Text] = true
		}
	}
	return items
}

func itemPrefix(item *index.Item, marks string) string {
	prefix := "- [" + item.ID.Short() + " " + item.Time.Format(time.DateOnly) + marks
	if item.Outdated {
		prefix += ", outdated"
	}
	switch {
	case item.Memory == nil:
		return prefix + "] " + oneLine(cmp.Or(item.Speaker, string(item.Role))) + " said: "
	case item.Memory.State == memory.Superseded:
		return prefix + ", superseded " + item.Memory.ValidTo.Format(time.DateOnly) + "] "
	default:
		return prefix + "] "
	}
}
