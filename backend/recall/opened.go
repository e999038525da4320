package recall

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/local"
	"cairn/backend/memory"
)

const (
	// pageBytes keeps a reply under what clients take from a tool.
	pageBytes = 40_000
	// An opened message comes with this many turns on either side, each of at most surroundTokens.
	surroundTurns  = 3
	surroundTokens = 250
)

// An Opened is an item in full, as a model is given it.
type Opened struct {
	Text  string
	Items []memory.ID
	// Pages is how many it takes to give the item whole.
	Pages int
}

// page returns one page of a text, counted from 1, with its line breaks.
func (o *Opened) page(text string, page int) string {
	var wanted string
	for o.Pages = 0; text != ""; {
		head := memory.Head(text, pageBytes)
		if o.Pages, text = o.Pages+1, text[len(head):]; o.Pages == page {
			wanted = head
		}
	}
	if page < o.Pages {
		wanted += "\n" + cutMark + " Open it with page " + strconv.Itoa(page+1) + " for more."
	}
	return Verbatim(wanted) + "\n"
}

// OpenMemory gives a memory whole. marks say where it is.
func OpenMemory(m *memory.Memory, marks string, page int) (o Opened) {
	heading := "[" + m.ID.Short() + " " + local.Day(m.ValidFrom) + marks + ", " + string(m.Type)
	if m.State != memory.Current {
		heading += ", " + string(m.State)
	}
	o.Text, o.Items = wrap(oneLine(heading)+"]\n"+o.page(m.Text, page)), []memory.ID{m.ID}
	return o
}

// OpenMessage gives a message whole, among the turns around it and between the request and the closing reply of its episode.
func OpenMessage(episodes []Episode, id memory.ID, marks string, page int) (o Opened) {
	isTarget := func(m memory.Message) bool { return m.ID == id }
	own := episodes[slices.IndexFunc(episodes, func(e Episode) bool { return slices.ContainsFunc(e.Messages, isTarget) })]
	all := joined(episodes).Messages
	at := slices.IndexFunc(all, isTarget)
	if branch := all[at].Branch; branch != "" {
		marks += ", on branch " + branch
	}
	var text strings.Builder
	text.WriteString(oneLine("A conversation in "+own.Conversation.Format+marks) + ":\n")
	shown := -1
	for i, m := range all {
		near := max(i-at, at-i) <= surroundTurns || m.ID == own.Request().ID || m.ID == own.last().ID
		if i != at && (!near || page > 1) {
			continue
		}
		if i > shown+1 {
			text.WriteString(cutMark + "\n")
		}
		shown, o.Items = i, append(o.Items, m.ID)
		text.WriteString("[" + m.ID.Short() + " " + local.Minute(m.Time))
		if m.Outdated {
			text.WriteString(", outdated")
		}
		text.WriteString("] " + oneLine(cmp.Or(m.Speaker, string(m.Role))) + map[bool]string{false: " said:", true: " did:"}[m.Work])
		if i == at {
			text.WriteString("\n" + o.page(m.Text, page))
		} else {
			text.WriteString(" " + bothEnds(Ends(m.Text, surroundTokens*bytesPerToken), surroundTokens) + "\n")
		}
	}
	o.Text = wrap(text.String())
	return o
}
