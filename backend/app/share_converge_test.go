package app

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/cryptotest"
	"time"

	"github.com/jackc/pgx/v5"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/share/sharetest"
	"cairn/backend/wire"
)

var (
	shareSeeds = flag.Int("share.seeds", 2, "how many seeds the convergence test tries on each carrier")
	firstSeed  = flag.Int("share.first", 0, "the first of those seeds")
)

// The trials seed the process's keys and ids, so these two tests run beside no other.

func TestThreeVaultsConvergeThroughAFolder(t *testing.T) { converge(t, aFolder) }

func TestTheHub(t *testing.T) {
	address, schemas := sharetest.Postgres(t), 0
	aHub := func(t *testing.T) wire.SharePlace {
		config := must(pgx.ParseConfig(address))(t)
		config.Password = sharetest.Password
		conn := must(pgx.ConnectConfig(t.Context(), config))(t)
		defer conn.Close(t.Context())
		schemas++
		must(conn.Exec(t.Context(), fmt.Sprint("CREATE SCHEMA team", schemas)))(t)
		return wire.SharePlace{Hub: fmt.Sprint(address, "&search_path=team", schemas), Password: sharetest.Password}
	}
	t.Run("three vaults converge", func(t *testing.T) { converge(t, aHub) })
	t.Run("org memories reach everyone on it", func(t *testing.T) { publishToOrg(t, aHub(t)) })
}

func publishToOrg(t *testing.T, hub wire.SharePlace) {
	ada, colleague := founder(t, hub), newRig(t, syncedByHand)
	ada.add(team, "For members: quillwort")
	ada.sync()
	req := wire.HubRequest{Hub: hub.Hub, Password: "wrong"}
	_, err := colleague.Published(t.Context(), wire.Owner(), req)
	holds(t, refused(0, err)(t, memory.Denied), true, "password")
	req.Password = hub.Password
	holds(t, refused(colleague.Published(t.Context(), wire.Owner(), req))(t, memory.Denied), true, "hub-key")
	req.HubKey = must(ada.HubKey(t.Context(), wire.Owner(), wire.Target{Ref: team}))(t).HubKey
	equal(t, must(colleague.Published(t.Context(), wire.Owner(), req))(t).Blocks)

	id := ada.addAs(memory.Org, "Expenses are due on the fifth")
	ada.sync()
	must(colleague.FollowBlock(t.Context(), wire.Owner(), wire.FollowBlockRequest{HubRequest: req, Published: team}))(t)
	equal(t, colleague.listed(team), "Expenses are due on the fifth")
	holds(t, opens(t, colleague.group())+fmt.Sprint(colleague.shared()), false, "quillwort", hub.Password)
	refused(colleague.Update(t.Context(), wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("Never")}))(t, memory.Denied)
	for _, data := range carried(t, openCarrier(t, share.Place(hub)), ada.group().Share) {
		holds(t, string(data), false, "Expenses", "quillwort")
	}

	ada.restrictTo(id, wire.MemoryAccess{Visibility: new(memory.Shared)})
	syncAll(ada, colleague)
	equal(t, colleague.listed(team))
}

// A trial is three vaults under random edits. With odd seeds the second is another device of the first one's user.
type trial struct {
	*courier
	vaults []*rig
	names  []string
	// secrets are the words that each person has kept private, and erased those that their owner has erased.
	secrets map[string][]string
	erased  []memory.ID
	words   int
	damaged int
	// seconds is the vaults' clock. Only edits and syncs move it, so that a seed always tells the same story.
	seconds *atomic.Int64
}

func converge(t *testing.T, newPlace func(*testing.T) wire.SharePlace) {
	for seed := *firstSeed; seed < *firstSeed+*shareSeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tr := newTrial(t, seed, newPlace)
			for range 120 {
				i := tr.rng.IntN(len(tr.vaults))
				if tr.edit(i); tr.rng.IntN(2) == 0 {
					tr.damaged += tr.sync(i, true).Damaged
				}
				if tr.rng.IntN(20) == 0 {
					tr.spoil()
				}
			}
			tr.calm()
			tr.compare()
		})
	}
}

func newTrial(t *testing.T, seed int, newPlace func(*testing.T) wire.SharePlace) *trial {
	place := newPlace(t)
	cryptotest.SetGlobalRandom(t, uint64(seed))
	seconds := new(atomic.Int64)
	ticking := func(opts *core.Options) {
		opts.Clock = func() time.Time { return time.Date(2026, 1, 1, 0, 0, int(seconds.Load()), 0, time.UTC) }
		eager(opts)
	}
	ada := founder(t, place, ticking)
	tr := &trial{vaults: []*rig{ada}, names: []string{"Ada"}, secrets: map[string][]string{}, seconds: seconds, courier: &courier{
		t: t, rng: rand.New(rand.NewPCG(uint64(seed), 7)), share: ada.group().Share, files: map[string][]byte{},
		copies: []share.Carrier{openCarrier(t, share.Place(place))}, brought: []map[string][]byte{{}, {}, {}},
	}}
	for _, guest := range [][]wire.InviteRequest{{{Name: "Ines", Role: memory.AdminRole}, {Name: "Bo"}}, {{}, {Name: "Bo"}}}[seed%2] {
		invitation, i := ada.invite(guest.Name, guest.Role), len(tr.vaults)
		tr.collect(0)
		place = newPlace(t)
		tr.copies = append(tr.copies, openCarrier(t, share.Place(place)))
		check(t, tr.copies[i].Create(t.Context(), tr.share))
		tr.deliver(i, false)
		tr.vaults, tr.names = append(tr.vaults, joiner(t, invitation, place, ticking)), append(tr.names, cmp.Or(guest.Name, "Ada"))
		tr.collect(i)
	}
	for _, r := range tr.vaults {
		r.useModel(false)
	}
	return tr
}

var things = []string{"support budget", "office rent", "travel allowance", "printer lease", "party fund", "hosting bill"}

// eager gives the curator a model that is sure that any new value of a thing replaces the old, so that it changes all it may.
func eager(opts *core.Options) {
	curated(opts)
	opts.LoadChat = func(string) (core.ChatModel, error) {
		return &script{judge: func(_ context.Context, prompt string) (string, error) {
			if slices.ContainsFunc(things, func(thing string) bool { return strings.Count(prompt, thing) == 3 }) {
				return outOfDate, nil
			}
			return "Yes", nil
		}}, nil
	}
}

func (tr *trial) sync(i int, faulty bool) wire.SyncReport {
	tr.seconds.Add(1)
	tr.vaults[i].wait()
	tr.deliver(i, faulty)
	defer tr.collect(i)
	report := tr.vaults[i].sync()
	tr.vaults[i].wait()
	tr.t.Logf("%d syncs: sent %d, received %d", i, report.Sent, report.Received)
	return report
}

func (tr *trial) calm() {
	for range 20 {
		before, changes := maps.Clone(tr.files), 0
		for i := range tr.vaults {
			report := tr.sync(i, false)
			changes += report.Received + report.Sent
		}
		if changes == 0 && maps.EqualFunc(before, tr.files, bytes.Equal) {
			return
		}
	}
	tr.t.Fatal("the vaults keep on sending")
}

// sentence gives one of a few things a new value, so that the curators have something to replace.
func (tr *trial) sentence() string {
	tr.words++
	return fmt.Sprintf("The %s is now %d euros", things[tr.rng.IntN(len(things))], 7000+tr.words)
}

func (tr *trial) secret(i int) string {
	tr.words++
	text := fmt.Sprintf("Note w%03dx", tr.words)
	tr.secrets[tr.names[i]] = append(tr.secrets[tr.names[i]], text)
	return text
}

func (tr *trial) access() wire.MemoryAccess {
	visibility, audience := []memory.Visibility{memory.Private, memory.Shared, memory.Shared, memory.Shared, memory.Org}[tr.rng.IntN(5)], []string{}
	if visibility == memory.Shared && tr.rng.IntN(3) == 0 {
		audience = append(audience, tr.names[tr.rng.IntN(len(tr.names))])
	}
	return wire.MemoryAccess{Visibility: &visibility, Audience: &audience}
}

func (tr *trial) memories(i int) []wire.MemoryInfo {
	return tr.vaults[i].teamMemories()
}

func (tr *trial) edit(i int) {
	tr.seconds.Add(1)
	r := tr.vaults[i]
	ctx, _ := core.AsOneAction(tr.t.Context())
	all := slices.DeleteFunc(tr.memories(i), func(m wire.MemoryInfo) bool { return slices.Contains(tr.secrets[tr.names[i]], m.Text) })
	action := tr.rng.IntN(24)
	if len(all) < 3 || action < 3 {
		tr.t.Logf("%d adds %s", i, r.store(wire.Owner(), wire.RememberRequest{Block: team, Text: tr.sentence(), Access: tr.access()}).ID.Short())
		return
	}
	// The newest few, so that edits collide.
	if tr.rng.IntN(4) > 0 {
		slices.SortStableFunc(all, func(a, b wire.MemoryInfo) int {
			return cmp.Compare(slices.Index(memory.States, a.State), slices.Index(memory.States, b.State))
		})
	}
	m := all[tr.rng.IntN(min(len(all), 5))]
	mine := !memory.IsAnothers(&m.Memory)
	var err error
	switch {
	case action == 3:
		r.addAs(memory.Private, tr.secret(i))
	case action == 4:
		r.ingest(wire.IngestOptions{Block: team}, chat(fmt.Sprint("c", tr.words), "", tr.secret(i)))
	case action == 5:
		_, err = r.Forget(ctx, wire.Owner(), ref(m.ID))
	case action == 6:
		_, err = r.Restore(ctx, wire.Owner(), ref(m.ID))
	case action == 7 && mine:
		r.erase("memory", string(m.ID))
		tr.erased = append(tr.erased, m.ID)
	case action == 8 || action == 9:
		_, err = r.SetAccess(ctx, wire.Owner(), wire.AccessRequest{Target: ref(m.ID), MemoryAccess: tr.access()})
	case action == 10 && mine:
		_, err = r.SetAccess(ctx, wire.Owner(), wire.AccessRequest{Target: ref(m.ID), MemoryAccess: wire.MemoryAccess{Sealed: new(!m.IsSealed)}})
	case action == 11:
		_, err = r.Update(ctx, wire.Owner(), wire.UpdateRequest{Target: ref(m.ID), Pinned: new(!m.Pinned)})
	case action == 12:
		_, err = r.Update(ctx, wire.Owner(), wire.UpdateRequest{Target: ref(m.ID), Tags: &[]string{fmt.Sprint("tag", tr.words)}})
	case action == 13:
		_, err = r.Remember(ctx, wire.Owner(), wire.RememberRequest{Block: team, Text: tr.sentence(), Replaces: string(m.ID)})
	case action == 14 && len(r.teamConflicts()) > 0:
		conflict := r.teamConflicts()[0]
		req := []wire.SettleRequest{{Keep: string(conflict.Memories[0])}, {Keep: string(conflict.Memories[1])}, {Both: true}}[tr.rng.IntN(3)]
		req.Target = ref(conflict.ID)
		_, err = r.SettleConflict(ctx, wire.Owner(), req)
	case action == 15 && tr.rng.IntN(3) == 0:
		_, err = r.Move(ctx, wire.Owner(), wire.MoveRequest{Target: ref(m.ID), Block: "personal"})
	case action == 16 && tr.rng.IntN(3) == 0:
		r.restart()
	case action == 17 && tr.rng.IntN(2) == 0:
		_, err = r.Undo(ctx, wire.Owner(), wire.UndoRequest{})
	case action == 18 && tr.rng.IntN(2) == 0:
		_, err = r.SetAccess(ctx, wire.Owner(), wire.AccessRequest{Target: ref(m.ID), MemoryAccess: wire.MemoryAccess{Deny: []string{"cursor"}}})
	case action == 19 && !mine && tr.rng.IntN(2) == 0:
		_, err = r.SetAccess(ctx, wire.Owner(), wire.AccessRequest{Target: ref(m.ID), MemoryAccess: wire.MemoryAccess{Sealed: new(!m.IsSealed)}})
	default:
		_, err = r.Update(ctx, wire.Owner(), wire.UpdateRequest{Target: ref(m.ID), Text: new(tr.sentence())})
	}
	if tr.t.Logf("%d does %d to %s: %v", i, action, m.ID.Short(), err); err != nil && memory.CodeOf(err) == memory.Internal {
		tr.t.Fatal(err)
	}
}
