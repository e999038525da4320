// Package leaks holds the property that no door returns what its caller may not read.
//
// A random history plants a unique marker in each text and name, and keeps its own account of who may read each. Every route, MCP tool,
// resource and prompt is then driven as each client, and every answer is searched for the markers and ids that the client may not have.
package leaks

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"cairn/backend/api"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3", "rapid.nofailfile": "true", "rapid.shrinktime": "0s"} {
		_ = flag.Set(name, value)
	}
	os.Exit(m.Run())
}

// A tally is what all the runs have shown of the test itself.
type tally struct {
	histories, calls, guesses int
	// answered has every operation, and whether a client ever got a result from it. unsettled are those that failed other than by a refusal.
	answered  map[string]bool
	unsettled map[string]string
	// forClients are those of the unsettled that a port or MCP offers. The socket has the owner's routes too.
	forClients map[string]bool
	// showedWork are the operations that gave a client some work.
	showedWork map[string]bool
	// given counts, by door, the markers that were rightly returned. kept counts, by reason, those that a caller was not to have.
	given, kept map[string]int
	// audit, if it is set, sees every answer too.
	audit func(door string, c caller, request, answer string)
}

func newTally(t *testing.T) *tally {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	t.Chdir(t.TempDir())
	return &tally{
		answered: map[string]bool{}, unsettled: map[string]string{}, forClients: map[string]bool{},
		given: map[string]int{}, kept: map[string]int{}, showedWork: map[string]bool{},
	}
}

func TestNoDoorReturnsWhatItsCallerMayNotRead(t *testing.T) {
	all := newTally(t)
	// Given t itself, rapid would skip histories on a slow machine to spare the deadline.
	rapid.Check(struct{ *testing.T }{t}, func(rt *rapid.T) {
		w := newWorld(rt, newVault(t, rt), all)
		all.histories++
		w.begin()
		w.live(rapid.IntRange(20, 40).Draw(rt, "steps"))
		w.sweep(reading)
		w.live(rapid.IntRange(5, 15).Draw(rt, "further steps"))
		w.readmit()
		w.contradict()
		w.denyAnOpening()
		w.denyTheLastWork()
		w.archiveAGrantedBlock()
		w.listen()
		w.watch()
		w.sweep(reading)
		// Weighing thousands of like statements takes longer than all the rest, so the curator does it in one history.
		must(w, api.Set, wire.SetRequest{Target: ref(settings.CuratorPausedKey), Value: strconv.FormatBool(all.histories > 1)})
		w.sweep(writing)
		w.guess()
	})
	if t.Failed() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(all.unsettled)) {
		report := t.Logf
		if all.forClients[name] {
			report = t.Errorf
		}
		if !all.answered[name] {
			report("%s was never driven to a result: teach arguments_test.go what it takes. It last said: %s", name, all.unsettled[name])
		}
	}
	for _, door := range doors {
		if all.given[door] == 0 {
			t.Errorf("the door %q returned no marker at all, so it proves nothing", door)
		}
	}
	for _, name := range tellOfWork {
		if !all.showedWork[name] {
			t.Errorf("%s gave no client any work, so it proves nothing", name)
		}
	}
	for _, reason := range reasons {
		if all.kept[reason] == 0 {
			t.Errorf("no history kept anything from a caller for the reason %q", reason)
		}
	}
	if all.guesses == 0 {
		t.Error("no client guessed the words of a restricted memory")
	}
	t.Logf("%d calls of %d operations; markers given %v; secrets kept %v", all.calls, len(all.answered), all.given, all.kept)
}
