package merge

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"cairn/backend/memory"
)

var (
	cases     = flag.Uint64("merge.cases", 3000, "how many seeded histories the property test tries")
	firstCase = flag.Uint64("merge.first", 0, "the first of their seeds")
)

// A device has some of the operations of one memory. The first two are its owner's.
type device struct {
	Author
	ops []Op
	// skew is how far its clock is off.
	skew time.Duration
	// settled is the rival that it last did away with, and may take back.
	settled memory.ID
}

// A world is four devices that change one memory at random, and hear of one another's changes late, twice and out of order.
type world struct {
	rng     *rand.Rand
	devices []*device
	// sent are all the operations that have been made, and maker has the device of each.
	sent  []Op
	maker []*device
	ticks int
	story []string
}

const subject memory.ID = "00000000-0000-7000-8000-000000000001"

func newWorld(seed uint64, skewed bool) *world {
	w := &world{rng: rand.New(rand.NewPCG(seed, 16))}
	clocks := rand.New(rand.NewPCG(seed, 17))
	for _, name := range []string{"ada", "ada", "ines", "bo"} {
		d := &device{Author: Author{name, name == "ada"}}
		if skewed {
			d.skew = time.Duration(clocks.IntN(2000)-1000) * time.Hour
		}
		w.devices = append(w.devices, d)
	}
	return w
}

func (w *world) version(d *device, change memory.Change) memory.Version {
	w.ticks++
	now := time.Date(2026, 1, 1, 0, 0, w.ticks, 0, time.UTC).Add(d.skew)
	version := memory.Version{ID: memory.ID(fmt.Sprintf("%s-7000-8000-%012d", memory.FirstIDAt(now), w.ticks)), Change: change, RecordedAt: now}
	if !d.IsOwner {
		version.Actor = memory.MemberActor(d.Name)
	}
	return version
}

func (d *device) fold() *Outcome { return Fold(d.ops, d.IsOwner) }

func (w *world) makes(d *device, ops ...Op) {
	for _, op := range ops {
		d.ops, w.sent, w.maker = append(d.ops, op), append(w.sent, op), append(w.maker, d)
	}
}

// closes does what a sync does after each change, and reports whether there was anything to close.
func (w *world) closes(d *device) (closed bool) {
	outcome := d.fold()
	for _, epoch := range slices.Sorted(maps.Keys(outcome.epochs)) {
		if outcome.epochs[epoch].kind() == shared && outcome.MustClose(epoch) {
			w.makes(d, Op{Kind: Close, ID: epoch, Header: Header{Epoch: epoch}, Author: d.Author})
			closed = true
		}
	}
	return closed
}

func (w *world) readers(m *memory.Memory) {
	m.Visibility, m.Audience = []memory.Visibility{memory.Private, memory.Shared, memory.Shared, memory.Org}[w.rng.IntN(4)], nil
	if m.Visibility == memory.Shared && w.rng.IntN(2) == 0 {
		m.Audience = []string{w.devices[2+w.rng.IntN(2)].Name}
	}
}

func (w *world) change(t *testing.T, d *device) {
	was := d.fold().Shown
	if was == nil || d.fold().disowned[d.Name] {
		return
	}
	m, action := *was, w.rng.IntN(40)
	m.Version = w.version(d, memory.Edited)
	m.Version.Parents = []memory.ID{was.Version.ID}
	w.story = append(w.story, fmt.Sprintf("%d does %d as %s", slices.Index(w.devices, d), action, m.Version.ID.Short()))
	switch {
	case action == 0 && w.rng.IntN(3) == 0:
		w.makes(d, Op{Kind: Erase, ID: m.Version.ID, Author: d.Author, Final: d.IsOwner})
		return
	case action < 3 && d.IsOwner:
		m.BlockID, m.Version.Change = []memory.ID{"", "other", "third"}[w.rng.IntN(3)], memory.Moved
	case action < 6:
		m.State = memory.States[w.rng.IntN(len(memory.States))]
	case action < 10:
		m.Tags = []string{fmt.Sprint("tag", w.ticks)}
	case action < 14 && len(m.Rivals) > 0:
		m.Rivals, d.settled = m.Rivals[1:], m.Rivals[0]
	case action == 14 && d.settled != "" && !slices.Contains(m.Rivals, d.settled):
		m.Rivals = append(slices.Clone(m.Rivals), d.settled)
	case action < 22 && d.IsOwner:
		w.readers(&m)
	case action < 24 && d.IsOwner:
		if m.Sealed, m.Core = nil, false; !was.IsSealed() {
			m.MarkSealed()
		}
	case action < 26 && d.IsOwner:
		m.Pinned = !m.Pinned
	case action < 28 && d.IsOwner:
		m.DeniedClients = [][]string{nil, {"cursor"}, {"zed"}}[w.rng.IntN(3)]
	default:
		m.Text = fmt.Sprint("Wording ", w.ticks)
	}
	w.makes(d, Next(d.ops, &m, d.Author)...)
	// What a person does is what they then see. Only rivals may come up that had to give way to others.
	now := *d.fold().Shown
	if now.Rivals = m.Rivals; !memory.SameState(now, m) {
		t.Fatalf("%q: made %s\nbut sees %s", w.story, describe(&m, m.DeniedClients, m.Pinned), describe(&now, now.DeniedClients, now.Pinned))
	}
}

// deliver gives a device an operation as the sharing feature would, if its maker still offers it and the device may have it.
func (w *world) deliver(i int, to *device) (fresh bool) {
	op, from := w.sent[i], w.maker[i]
	if op.Kind == Edit && (!to.IsOwner || !from.IsOwner) {
		readers, travels := from.fold().Readers(op.Epoch)
		kept := to.IsOwner && slices.ContainsFunc(to.ops, func(own Op) bool { return own.Author.IsOwner && slices.Contains(own.Keeps, op.ID) })
		// The members are in the first Block alone.
		if !kept && (!travels || op.Body.BlockID != "" || !to.IsOwner && len(readers.Audience) > 0 && !slices.Contains(readers.Audience, to.Name)) {
			return false
		}
		op.Header = op.ForOthers()
	}
	if op.Kind == Edit && !op.Opens && to.fold().Waits(op.Epoch) {
		return false
	}
	fresh = !slices.ContainsFunc(to.ops, func(had Op) bool { return had.Kind == op.Kind && had.ID == op.ID })
	if fresh || w.rng.IntN(8) == 0 && to != from {
		to.ops = append(to.ops, op)
	}
	return fresh
}

func (w *world) run(t *testing.T) {
	first := memory.Memory{ID: subject, Text: "Wording 0", State: memory.Current, Version: w.version(w.devices[0], memory.Added)}
	w.readers(&first)
	w.makes(w.devices[0], Next(nil, &first, w.devices[0].Author)...)
	for range 4 + w.rng.IntN(16) {
		d := w.devices[w.rng.IntN(len(w.devices))]
		for _, i := range w.rng.Perm(len(w.sent)) {
			if w.rng.IntN(3) > 0 && w.deliver(i, d) {
				w.story = append(w.story, fmt.Sprintf("%d hears %d %s", slices.Index(w.devices, d), w.sent[i].Kind, w.sent[i].ID.Short()))
			}
		}
		w.closes(d)
		w.change(t, d)
		w.closes(d)
	}
	for busy := true; busy; {
		busy = false
		for _, d := range w.devices {
			for _, i := range w.rng.Perm(len(w.sent)) {
				had := slices.ContainsFunc(d.ops, func(op Op) bool { return op.Kind == w.sent[i].Kind && op.ID == w.sent[i].ID })
				busy = !had && w.deliver(i, d) || busy
			}
			busy = w.closes(d) || busy
		}
	}
}

func describe(m *memory.Memory, more ...any) string {
	if m == nil {
		return "nothing"
	}
	return fmt.Sprint(m.Text, m.State, m.Tags, m.Visibility, m.Audience, more)
}

func whole(o *Outcome) string {
	if o.Shown == nil {
		return fmt.Sprint("nothing", o.Erased)
	}
	return fmt.Sprintf("%+v", *o.Shown)
}

// seenBy is what the owner's outcome means for a member.
func seenBy(owner *Outcome, member string) string {
	reads := func(epoch memory.ID) bool {
		readers, travels := owner.Readers(epoch)
		return travels && (len(readers.Audience) == 0 || slices.Contains(readers.Audience, member))
	}
	if owner.Shown == nil || owner.Shown.BlockID != "" || !reads(owner.Live()) {
		return "nothing"
	}
	return describe(owner.Shown, slices.DeleteFunc(slices.Clone(owner.Shown.Rivals), func(id memory.ID) bool {
		return !slices.ContainsFunc(owner.edits, func(op *Op) bool { return op.ID == id && reads(op.Epoch) })
	}))
}

func (w *world) check(t *testing.T, tally map[string]int) {
	owner := w.devices[0].fold()
	if other := w.devices[1].fold(); whole(other) != whole(owner) {
		t.Fatalf("%q: the owner's devices differ:\n%s\n%s", w.story, whole(owner), whole(other))
	}
	erased := slices.ContainsFunc(w.sent, func(op Op) bool { return op.Final })
	for _, d := range w.devices {
		outcome := d.fold()
		mixed := slices.Repeat(d.ops, 1+w.rng.IntN(2))
		w.rng.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		if again := Fold(mixed, d.IsOwner); whole(again) != whole(outcome) {
			t.Fatalf("%q: another order gives\n%s\nand not\n%s", w.story, whole(again), whole(outcome))
		}
		// Every operation that was ever made comes back, as from a sync program's own copies.
		all := Fold(slices.Concat(w.sent, d.ops), d.IsOwner)
		if erased && (outcome.Shown != nil || all.Shown != nil) || slices.ContainsFunc(all.edits, all.Destroys) {
			t.Fatalf("%q: what was erased is back", w.story)
		}
		if d.IsOwner {
			continue
		}
		var rivals []memory.ID
		if outcome.Shown != nil {
			rivals = outcome.Shown.Rivals
			tally["read by a member"]++
			tally["in conflict for a member"] += min(len(rivals), 1)
		}
		if got, want := describe(outcome.Shown, rivals), seenBy(owner, d.Name); got != want {
			t.Fatalf("%q: %s has %s, and the owner %s", w.story, d.Name, got, want)
		}
	}
	for name, holds := range map[string]bool{
		"erased": erased, "moved": owner.Shown != nil && owner.Shown.BlockID != "", "with readers changed at once": len(owner.latest()) > 1,
	} {
		if holds {
			tally[name]++
		}
	}
}

func TestAnyOrderDoublingOrClockSkewGivesOneResult(t *testing.T) {
	tally := map[string]int{}
	for seed := *firstCase; seed < *firstCase+*cases; seed++ {
		w := newWorld(seed, seed%2 == 1)
		w.story = []string{fmt.Sprint("seed ", seed)}
		w.run(t)
		w.check(t, tally)
	}
	if t.Log(*cases, "histories:", tally); len(tally) < 5 || slices.Min(slices.Collect(maps.Values(tally))) == 0 {
		t.Error("some kind of history never came up")
	}
}

func TestAnEditThatSawAnotherWinsWhateverTheClocksSay(t *testing.T) {
	w := newWorld(1, false)
	ada, ines := w.devices[0], w.devices[2]
	ines.skew = -1000 * time.Hour
	m := memory.Memory{ID: subject, Text: "Rent is 900", State: memory.Current, Visibility: memory.Shared, Version: w.version(ada, memory.Added)}
	ops := Next(nil, &m, ada.Author)
	edited := m
	edited.Text, edited.Version = "Rent is 950", w.version(ines, memory.Edited)
	if shown := Fold(append(ops, Next(ops, &edited, ines.Author)...), true).Shown; shown.Text != edited.Text || shown.Rivals != nil {
		t.Errorf("got %+v", shown)
	}
}

func TestAMoveReplacesEditsWhoseVersionsAreNotHere(t *testing.T) {
	owner, w := Author{"ada", true}, newWorld(1, false)
	m := memory.Memory{ID: subject, BlockID: "team", Text: "One", State: memory.Current}
	var ops []Op
	for _, change := range []memory.Change{memory.Added, memory.Edited, memory.Moved} {
		m.Version, m.Text = w.version(w.devices[0], change), m.Text+" more"
		if change == memory.Moved {
			ops[0].Body = nil
		}
		ops = append(ops, Next(ops, new(m), owner)...)
	}
	if replaced := ops[2].Replaces[Words]; !slices.Equal(replaced, []memory.ID{ops[0].ID, ops[1].ID}) {
		t.Errorf("the move replaces %v", replaced)
	}
}

func TestAFreshEpochHoldsOverWhatItsOwnerHadNotSeenOfFormatOne(t *testing.T) {
	id, ada := memory.NewID(), Author{Name: "ada", IsOwner: true}
	version := func(text string) *memory.Memory {
		return &memory.Memory{ID: id, Text: text, State: memory.Current, Visibility: memory.Shared, Version: memory.Version{ID: memory.NewID()}}
	}
	first, tagged, late, fresh := version("nine"), version("ten"), version("eleven"), version("noon")
	seen := append(Next(nil, first, ada), Op{ID: tagged.Version.ID, Author: ada, Body: tagged, Header: Header{Epoch: id, Depth: 2, Sets: []Part{Details}}})
	fresh.Rivals = []memory.ID{tagged.Version.ID}
	// A member who lacks the first version of a line takes another to open it.
	unseen := Op{ID: late.Version.ID, Author: ada, Body: late, Header: Header{
		Epoch: id, Depth: late.Version.ID.Time().UnixMilli(), Opens: true, Sets: []Part{Words},
	}}
	shown := Fold(append(Afresh(seen, fresh, ada), seen[1], unseen), false).Shown
	if shown.Text != "noon" || len(shown.Rivals) != 2 {
		t.Errorf("got %q with %d rivals, want noon with 2", shown.Text, len(shown.Rivals))
	}
}

// A device takes a memory's versions out when its making is undone, and gets only the edit that another device made meanwhile.
func TestAPinAndADenialHoldWithoutTheVersionThatSetThem(t *testing.T) {
	owner := Author{Name: "ada", IsOwner: true}
	first := memory.Memory{
		ID: memory.NewID(), Text: "The safe is behind the clock", State: memory.Current, Visibility: memory.Private,
		Pinned: true, DeniedClients: []string{"cursor"}, Version: memory.Version{ID: memory.NewID()},
	}
	second := first
	second.Text, second.Version = "The safe is under the stairs", memory.Version{ID: memory.NewID(), Parents: []memory.ID{first.Version.ID}}
	ops := Next(nil, &first, owner)
	ops = append(ops, Next(ops, &second, owner)...)
	ops[0].Body = nil
	if shown := Fold(ops, true).Shown; !memory.SameState(*shown, second) {
		t.Errorf("got %+v, want %+v", *shown, second)
	}
}
