package app

import (
	"bytes"
	"cmp"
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
	return tr
}

func (tr *trial) sync(i int, faulty bool) wire.SyncReport {
	tr.seconds.Add(1)
	tr.deliver(i, faulty)
	defer tr.collect(i)
	report := tr.vaults[i].sync()
	tr.t.Logf("%d syncs: sent %d, received %d", i, report.Sent, report.Received)
	return report
}

func (tr *trial) calm() {
	for range 10 {
		before, changes := maps.Clone(tr.files), 0
		for i := range tr.vaults {
			changes += tr.sync(i, false).Received
		}
		if changes == 0 && maps.EqualFunc(before, tr.files, bytes.Equal) {
			return
		}
	}
	tr.t.Fatal("the vaults keep on sending")
}

func (tr *trial) sentence() string {
	tr.words++
	return fmt.Sprintf("Note w%03dx of the team", tr.words)
}

func (tr *trial) secret(i int) string {
	text := tr.sentence()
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
	return must(tr.vaults[i].List(tr.t.Context(), wire.Owner(), wire.ListRequest{Block: team, All: true}))(tr.t).Memories
}

func (tr *trial) edit(i int) {
	tr.seconds.Add(1)
	r, ctx := tr.vaults[i], tr.t.Context()
	all := slices.DeleteFunc(tr.memories(i), func(m wire.MemoryInfo) bool { return slices.Contains(tr.secrets[tr.names[i]], m.Text) })
	action := tr.rng.IntN(24)
	if len(all) < 3 || action < 3 {
		tr.t.Logf("%d adds %s", i, r.store(wire.Owner(), wire.RememberRequest{Block: team, Text: tr.sentence(), Access: tr.access()}).ID.Short())
		return
	}
	// The newest few, so that edits collide.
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
		_, err = r.SettleConflict(ctx, wire.Owner(), wire.SettleRequest{Target: ref(conflict.ID), Keep: string(conflict.Memories[tr.rng.IntN(2)])})
	case action == 15 && tr.rng.IntN(3) == 0:
		_, err = r.Move(ctx, wire.Owner(), wire.MoveRequest{Target: ref(m.ID), Block: "personal"})
	case action == 16 && tr.rng.IntN(3) == 0:
		r.restart()
	default:
		_, err = r.Update(ctx, wire.Owner(), wire.UpdateRequest{Target: ref(m.ID), Text: new(tr.sentence())})
	}
	if tr.t.Logf("%d does %d to %s: %v", i, action, m.ID.Short(), err); err != nil && memory.CodeOf(err) == memory.Internal {
		tr.t.Fatal(err)
	}
}

// sealedByOthers returns what a member has sealed in their own vault alone, as happens to all that repeats a sealed memory, and its forks.
func (tr *trial) sealedByOthers() map[memory.ID]bool {
	sealed := map[memory.ID]bool{}
	for i, r := range tr.vaults {
		for _, m := range tr.memories(i) {
			if m.IsSealed && memory.IsAnothers(&m.Memory) {
				sealed[m.ID] = true
				for _, f := range r.forksOf(m.ID) {
					sealed[f.ID] = true
				}
			}
		}
	}
	return sealed
}

// shown describes each memory and conflict in one vault that the user of another should have too.
func (tr *trial) shown(i, other int) (lines []string) {
	both, sealed := map[memory.ID]bool{}, tr.sealedByOthers()
	for _, m := range tr.memories(i) {
		if sealed[m.ID] {
			continue
		}
		owner, reach := cmp.Or(m.Origin.Actor.Member(), tr.names[i]), share.ReachOf(&m.Memory, m.BlockID)
		line := fmt.Sprintln(m.ID.Short(), owner, m.Text, m.State, m.Visibility, m.Audience, m.Tags)
		named := len(reach.Audience) == 0 || slices.Contains(reach.Audience, memory.NameKey(tr.names[other]))
		// What was forgotten before it could travel stays where it is.
		if tr.names[i] == tr.names[other] || m.State != memory.Forgotten && (owner == tr.names[other] || reach.Tier != memory.Private && named) {
			lines, both[m.ID] = append(lines, line), true
		}
	}
	for _, c := range tr.vaults[i].teamConflicts() {
		if both[c.Memories[0]] && both[c.Memories[1]] {
			lines = append(lines, fmt.Sprintln("conflict", c.Memories[0].Short(), c.Memories[1].Short()))
		}
	}
	return lines
}

// explain logs each vault's history of the memories that two disagree on, and of those that they are forks of.
func (tr *trial) explain(about string) {
	for _, logging := range []bool{false, true} {
		for i, r := range tr.vaults {
			for _, m := range tr.memories(i) {
				for _, v := range r.openedHistory(m.ID) {
					if !strings.Contains(about, m.ID.Short()) {
						break
					}
					if about += v.Version.Reason; logging {
						tr.t.Log("vault", i, m.ID.Short(), v.Version.ID.Short(), "after", shortIDs(v.Version.Parents), v.Version.Actor, v.Version.Change,
							v.Text, v.State, v.Visibility, v.Audience, v.IsSealed(), v.Version.Reason)
					}
				}
			}
		}
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func shortIDs(ids []memory.ID) (short []string) {
	for _, id := range ids {
		short = append(short, id.Short())
	}
	return short
}

func (tr *trial) compare() {
	t, common := tr.t, 0
	var differing []string
	defer func() { tr.explain(strings.Join(differing, "")) }()
	for i, r := range tr.vaults {
		for other := range i {
			here, there := tr.shown(i, other), tr.shown(other, i)
			if common += len(here); !slices.Equal(slices.Sorted(slices.Values(here)), slices.Sorted(slices.Values(there))) {
				t.Errorf("vault %d differs from vault %d", i, other)
				sameLines(t, here, there)
				differing = slices.Concat(differing, without(here, there), without(there, here))
			}
			if tr.names[i] == tr.names[other] {
				equal(t, slices.Sorted(slices.Values(r.said(team))), slices.Sorted(slices.Values(tr.vaults[other].said(team)))...)
			}
		}
		stored := r.everything() + opens(t, r.group())
		for name, secrets := range tr.secrets {
			holds(t, stored, name == tr.names[i], secrets...)
		}
		for _, id := range tr.erased {
			if versions := r.openedHistory(id); len(versions) > 0 && versions[len(versions)-1].BlockID == r.shared().BlockID {
				t.Errorf("vault %d has %s, which was erased", i, id.Short())
				differing = append(differing, id.Short())
			}
		}
	}
	if common == 0 || tr.damaged == 0 {
		t.Errorf("the trial shows nothing: %d memories in common, and %d damaged files", common, tr.damaged)
	}
}
