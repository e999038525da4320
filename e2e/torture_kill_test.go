//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/home"
	"cairn/backend/wire"
)

var kills = flag.Int("kills", 12, "how many times to kill the service in the middle of its work, in all")

// A trial is one piece of work on a fresh copy of a vault, during which its owner is killed.
type trial struct {
	// work reports whether all of it was acknowledged.
	work func() bool
	// check runs on the vault as a new owner finds it.
	check func(acknowledged bool)
}

// A scenario sets a machine up once, and returns what starts a trial. That is given the owner, just started.
type scenario func(m *machine) func(owner *process) trial

func TestTortureByKills(t *testing.T) {
	scenarios := map[string]scenario{
		"writes": duringWrites, "ingest": duringIngest, "curation": duringCuration,
		"export": duringExport, "import": duringImport, "migration": duringMigration, "rotation": duringRotation,
	}
	t.Parallel()
	for name, prepare := range scenarios {
		t.Run(name, func(t *testing.T) {
			newMachine(t).withoutEmbedder().killDuring(prepare, (*kills+len(scenarios)-1)/len(scenarios))
		})
	}
}

// killDuring counts only the kills that came while the work was going on.
func (m *machine) killDuring(prepare scenario, wanted int) {
	begin := prepare(m)
	m.json("stop")
	must(m, os.Rename(m.vault, m.path("pristine")))
	random := rand.New(rand.NewPCG(2026, uint64(len(m.Name()))))
	// The first trial is left to finish, and shows how long the work takes.
	span, landed, trials := patience, 0, 0
	for ; landed < wanted && !m.Failed(); trials++ {
		must(m, os.RemoveAll(m.vault))
		must(m, os.CopyFS(m.vault, os.DirFS(m.path("pristine"))))
		owner := m.start(nil, "serve")
		current, delay := begin(owner), span
		if trials > 0 {
			delay = time.Duration(random.Int64N(int64(span)))
		}
		began := time.Now()
		timer := time.AfterFunc(delay, func() { _ = owner.Process.Signal(syscall.SIGKILL) })
		acknowledged := current.work()
		if timer.Stop() {
			span = time.Since(began)
			equal(m, "acknowledged with no kill", acknowledged, true)
		} else {
			landed++
		}
		_ = owner.Process.Signal(syscall.SIGKILL)
		owner.wait()
		equal(m, "problems", texts(m.json("verify").Get("problems")), nil)
		current.check(acknowledged)
		m.json("stop")
	}
	m.Logf("%d kills in the middle of the work, in %d trials", landed, trials)
}

func (m *machine) awaitServing(owner *process) {
	for deadline := time.Now().Add(patience); !strings.Contains(owner.stderr.String(), "Serving"); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatalf("the service did not start: %s", owner.stderr.String())
		}
	}
}

// direct returns a client that fails, rather than start another service.
func (m *machine) direct() *client.Client { return client.New(home.Dir(m.vault), "") }

// duringWrites has several writers add, change and forget. Each memory must be in the last state acknowledged, or the next.
func duringWrites(m *machine) func(*process) trial {
	const writers, each = 4, 12
	m.json("status")
	return func(owner *process) trial {
		m.awaitServing(owner)
		var steps sync.Map // a memory's id, to how many of its three steps were acknowledged
		return trial{func() bool {
			c := m.direct()
			defer c.Close()
			var writing sync.WaitGroup
			failures := make([]error, writers)
			for writer := range writers {
				writing.Go(func() {
					for i := 0; i < each && failures[writer] == nil; i++ {
						failures[writer] = m.writeThrice(c, fmt.Sprintf("tray %d-%d", writer, i), &steps)
					}
				})
			}
			writing.Wait()
			return !slices.ContainsFunc(failures, func(err error) bool { return err != nil })
		}, func(bool) {
			found := map[string]int{}
			for _, stored := range m.json("list", "--all").Get("memories").Array() {
				state := stored.Get("state").String() + " " + strings.Fields(stored.Get("text").String())[0]
				found[stored.Get("id").String()] = 1 + slices.Index([]string{"current Sown", "current Potted", "forgotten Potted"}, state)
			}
			for id, acknowledged := range steps.Range {
				if ahead := found[id.(string)] - acknowledged.(int); ahead != 0 && ahead != 1 {
					m.Errorf("memory %s is at step %d, and %d were acknowledged", id, found[id.(string)], acknowledged)
				}
			}
		}}
	}
}

func (m *machine) writeThrice(c *client.Client, name string, steps *sync.Map) error {
	added, err := client.Call(m.Context(), c, api.Remember, wire.RememberRequest{Text: "Sown " + name})
	if err != nil {
		return err
	}
	target := wire.Target{Ref: string(added.ID)}
	steps.Store(target.Ref, 1)
	if _, err := client.Call(m.Context(), c, api.Update, wire.UpdateRequest{Target: target, Text: new("Potted " + name)}); err != nil {
		return err
	}
	steps.Store(target.Ref, 2)
	if _, err := client.Call(m.Context(), c, api.Forget, target); err != nil {
		return err
	}
	steps.Store(target.Ref, 3)
	return nil
}

// history writes conversations in which the user states a fact in every other message.
func (m *machine) history(messages int) string {
	var lines strings.Builder
	for i := range messages {
		role, text := "user", fmt.Sprintf("The Heron%d service runs on port %d.", i, 8000+i)
		if i%2 == 1 {
			role, text = "assistant", fmt.Sprintf("I have noted number %d.", i)
		}
		fmt.Fprintf(&lines, `{"conversation":"c%d","id":"m%d","role":%q,"time":%q,"text":%q}`+"\n", i/20, i, role, time.Now().Format(time.RFC3339), text)
	}
	return m.write("history.jsonl", lines.String())
}

func (m *machine) succeeds(args ...string) func() bool {
	return func() bool { return m.run(args...).status == 0 }
}

func (m *machine) counts() string {
	return m.json("block", "list").Get(`blocks.#(name=="personal").[memories,messages]`).Raw
}

func duringIngest(m *machine) func(*process) trial {
	ingest := []string{"ingest", "--block", "personal", m.history(3000)}
	m.json("remember", "Rent is 900")
	return func(owner *process) trial {
		m.awaitServing(owner)
		return trial{m.succeeds(ingest...), func(acknowledged bool) {
			if !acknowledged {
				m.json(ingest...)
			}
			equal(m, "memories and messages", m.counts(), "[1,3000]")
		}}
	}
}

// duringCuration must end with the memories of a run that was left alone: none lost, and none twice.
func duringCuration(m *machine) func(*process) trial {
	m.setenv("CAIRN_CURATOR=rules")
	m.json("curator", "pause")
	m.json("ingest", "--block", "personal", m.history(120))
	var whole []string
	return func(owner *process) trial {
		m.awaitServing(owner)
		m.json("curator", "resume")
		return trial{func() bool {
			_, err := client.Call(m.Context(), m.direct(), api.Wait, wire.Nothing{})
			return err == nil
		}, func(bool) {
			m.json("wait")
			drawn := slices.Sorted(slices.Values(m.memories()))
			if whole == nil {
				whole = drawn
			}
			equal(m, "memories drawn", drawn, whole)
			equal(m, "memories and messages", m.counts(), "[60,120]")
		}}
	}
}

// duringExport must leave a whole bundle or no file.
func duringExport(m *machine) func(*process) trial {
	m.json("ingest", "--block", "personal", m.history(2000))
	file := m.path("bundle.zip")
	return func(owner *process) trial {
		m.awaitServing(owner)
		return trial{m.succeeds("export", file), func(acknowledged bool) {
			if acknowledged {
				equal(m, "messages exported", m.json("import", "--dry-run", file).Get("known").Int(), 2000)
			}
			equal(m, "a file was left", os.Remove(file) == nil, acknowledged)
		}}
	}
}

func duringImport(m *machine) func(*process) trial {
	m.with("CAIRN_CURATOR=rules").json("ingest", "--block", "personal", m.history(400))
	m.json("wait")
	m.json("export", m.path("bundle.zip"))
	whole := m.counts()
	m.json("stop")
	must(m, os.RemoveAll(m.vault))
	empty := m.counts()
	return func(owner *process) trial {
		m.awaitServing(owner)
		return trial{m.succeeds("import", m.path("bundle.zip")), func(acknowledged bool) {
			if got := m.counts(); got != whole && (acknowledged || got != empty) {
				m.Errorf("the vault has %s of %s; acknowledged: %v", got, whole, acknowledged)
			}
		}}
	}
}

// duringMigration times its kills from the backup, which is the first step of an upgrade.
func duringMigration(m *machine) func(*process) trial {
	must(m, os.CopyFS(m.vault, os.DirFS("../backend/app/testdata/format-1/home")))
	var whole string
	return func(owner *process) trial {
		for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
			if _, err := os.Stat(m.path("vault/backups")); err == nil {
				break
			}
		}
		return trial{func() bool {
			for !strings.Contains(owner.stderr.String(), "Serving") {
				if hasEnded(owner.Process.Pid) {
					return false
				}
			}
			return true
		}, func(bool) {
			got := m.json("list", "--all", "--block", "personal").Raw
			if whole == "" {
				whole = got
			}
			contains(m, got, whole, "Rent is 950")
		}}
	}
}

func duringRotation(m *machine) func(*process) trial {
	m.json("ingest", "--block", "personal", m.history(2000))
	m.json("remember", "Rent is 900")
	return func(owner *process) trial {
		m.awaitServing(owner)
		return trial{func() bool {
			_, err := client.Call(m.Context(), m.direct(), api.Rotate, wire.RotateRequest{})
			return err == nil
		}, func(bool) { equal(m, "memories and messages", m.counts(), "[1,2000]") }}
	}
}
