package leaks

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// An auditor holds each answer against the entries that the access log has gained with it.
type auditor struct {
	*world
	// seen is the latest entry that it has read.
	seen int64
	// streamed has what was logged since the streams were opened: an event is logged before it is read.
	streamed []logged
	// words has all that the owner can read of each record, in any version.
	words map[memory.ID]string
	// traced counts, by door, the markers that were found in the log, and kinds what was logged.
	traced map[string]int
	kinds  map[memory.Kind]int
}

type logged struct {
	wire.GivenItem
	client string
}

func TestTheLogHasWhatEachDoorGave(t *testing.T) {
	checks := flag.Lookup("rapid.checks").Value
	before := checks.String()
	_ = checks.Set("1")
	t.Cleanup(func() { _ = checks.Set(before) })

	a := &auditor{words: map[memory.ID]string{}, traced: map[string]int{}, kinds: map[memory.Kind]int{}}
	all := newTally(t)
	rapid.Check(struct{ *testing.T }{t}, func(rt *rapid.T) {
		a.world, a.seen, a.streamed, all.audit = newWorld(rt, newVault(t, rt), all), 0, nil, nil
		a.furnish()
		all.audit = a.audit
		a.sweep(reading)
		a.listen()
		a.watch()
		must(a.world, api.Set, wire.SetRequest{Target: ref(settings.CuratorPausedKey), Value: "true"})
		a.sweep(writing)
	})
	for _, door := range doors {
		if a.traced[door] == 0 {
			t.Errorf("the door %q gave no marker, so it proves nothing", door)
		}
	}
	for _, kind := range []memory.Kind{
		memory.MemoryKind, memory.MessageKind, memory.SummaryKind, memory.ConversationKind, memory.EntityKind, memory.LinkKind, memory.BlockKind,
	} {
		if a.kinds[kind] == 0 {
			t.Errorf("no %s was logged", kind)
		}
	}
	t.Logf("%d calls; markers traced %v; items logged %v", all.calls, a.traced, a.kinds)
}

// furnish gives the Block that every client has something of each kind, and then aims the sweep at a few of them, with
// one client for the HTTP port and one for OpenMemory's.
func (a *auditor) furnish() {
	w := a.world
	w.begin()
	home := w.blocks[0]
	open := func(caller) string { return "" }
	core := w.remember(w.owner, wire.RememberRequest{Block: home.name, Core: true}, sentences[1])
	summary := "In short, " + w.plant("a summary", open) + "."
	must(w, api.UpdateBlock, wire.UpdateBlockRequest{Target: ref(home.name), Summary: &summary})
	must(w, api.Link, wire.LinkRequest{From: string(core.id), To: string(w.facts[0].id), Type: memory.Supports, Label: w.plant("a link's label", open)})
	must(w, api.Upkeep, wire.BlocksScope{})
	w.settle()
	work := w.facts[slices.IndexFunc(w.facts, func(f *fact) bool { return f.work })]
	disputed := w.facts[len(w.facts)-2]
	w.facts = []*fact{w.facts[0], work, disputed, core}
	w.tools = slices.DeleteFunc(w.tools, func(t *tool) bool { return t.name == "chat" })
	a.newItems()
}

func (a *auditor) audit(door string, c caller, request, answer string) {
	asked, told := strings.ToLower(request), strings.ToLower(answer)
	if c.tool == nil || strings.Contains(told, `"code":"denied"`) && !strings.Contains(told, markerPrefix) {
		return
	}
	items := a.newItems()
	if door == eventsDoor || door == contextDoor {
		a.streamed = append(a.streamed, items...)
		items = a.streamed
	}
	for _, s := range a.secrets {
		// The names of Blocks and branches say where an item is, and are no items themselves.
		place := s.what == "a Block's name" || s.what == "a branch"
		if place || !strings.HasPrefix(s.word, markerPrefix) || !strings.Contains(told, s.word) || strings.Contains(asked, s.word) {
			continue
		}
		if !slices.ContainsFunc(items, func(item logged) bool { return item.client == c.name && a.says(item, s.word) }) {
			a.t.Fatalf("%s gave %s %s, %q, and the log has only %+v.\nAsked: %s\nTold: %s", door, c, s.what, s.word, items, request, answer)
		}
		a.traced[door]++
	}
	// An MCP tool may pass on less than it fetched. These doors give all.
	if door != socketDoor && door != portDoor {
		return
	}
	for _, item := range items {
		if item.client != c.name || !a.shows(told, item) {
			a.t.Fatalf("the log says that %s gave %s %+v.\nAsked: %s\nTold: %s", door, c, item, request, answer)
		}
	}
}

func (a *auditor) newItems() (items []logged) {
	for limit := 2; ; limit = min(limit*4, 200) {
		entries := must(a.world, api.AccessLog, wire.AccessLogRequest{Limit: limit}).Entries
		known := slices.IndexFunc(entries, func(entry wire.AccessEntry) bool { return entry.Seq <= a.seen })
		if known >= 0 {
			entries = entries[:known]
		} else if len(entries) == limit && limit < 200 {
			continue
		}
		for _, entry := range entries {
			a.seen = max(a.seen, entry.Seq)
			for _, item := range entry.Items {
				items = append(items, logged{item, entry.Client})
				a.kinds[item.Kind]++
			}
		}
		return items
	}
}

// says reports whether a word is in an item. The log shows only the start of a text, and no tags or labels.
func (a *auditor) says(item logged, word string) bool {
	if strings.Contains(strings.ToLower(item.Text), word) || strings.Contains(a.words[item.ID], word) {
		return true
	}
	switch item.Kind {
	case memory.MemoryKind:
		a.learn(item.ID, must(a.world, api.Get, ref(item.ID)))
	case memory.SummaryKind:
		for _, topic := range must(a.world, api.Topics, wire.BlockRequest{Block: item.Block}).Topics {
			if start, _, _ := strings.Cut(item.Text, "[…]"); start != "" && strings.Contains(strings.Join(strings.Fields(topic.Summary), " "), strings.TrimSpace(start)) {
				a.learn(item.ID, topic)
			}
		}
	default:
	}
	return strings.Contains(a.words[item.ID], word)
}

func (a *auditor) learn(id memory.ID, record any) {
	a.words[id] += strings.ToLower(string(encode(record)))
}

// shows reports whether an answer has an item's id, or one of its markers.
func (a *auditor) shows(told string, item logged) bool {
	return strings.Contains(told, item.ID.Short()) || slices.ContainsFunc(a.secrets, func(s secret) bool {
		return strings.Contains(told, s.word) && strings.Contains(strings.ToLower(item.Text), s.word)
	})
}
