package app

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) subscribe(caller wire.Caller) *core.Subscription {
	r.t.Helper()
	sub := must(r.Subscribe(r.ctx, caller))(r.t)
	r.t.Cleanup(sub.Close)
	return sub
}

func (r *rig) hear(sub *core.Subscription, n int) (lines []string) {
	r.t.Helper()
	for range n {
		lines = append(lines, lineOf(must(sub.Next(r.ctx))(r.t)))
	}
	return lines
}

func lineOf(event wire.Event) string {
	line := fmt.Sprint(event.Kind, " ", event.Actor, " ", event.Blocks, " ", event.Query)
	if event.Memory != nil {
		line += event.Memory.Text
	}
	return strings.TrimSpace(line)
}

func TestEventsTellOfWhatWasCommittedInOrder(t *testing.T) {
	r := newRig(t)
	sub := r.subscribe(wire.Owner())
	id := r.add("", "Rent is 900")
	r.add("", "Rent is 900")
	refused(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("")}))(t, memory.Invalid)
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("Rent is 950")}))(t)
	r.ask(wire.Owner(), wire.RecallRequest{Query: "re", Typing: true})
	r.finds(wire.Owner(), "rent")
	equal(t, r.hear(sub, 3), "add owner [personal] Rent is 900", "update owner [personal] Rent is 950", "query owner [personal] rent")

	gone := r.add("", "Locker word is quillwort")
	must(r.Forget(r.ctx, wire.Owner(), ref(gone)))(t)
	equal(t, r.hear(sub, 2), "add owner [personal]", "delete owner [personal]")
}

func TestAClientHearsOnlyOfWhatItMayRead(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	refused(r.Subscribe(r.ctx, wire.Caller{Client: "stranger"}))(t, memory.Denied)
	editor, other := r.client("editor", memory.Read, "work"), r.client("other", memory.Read, "work")
	sub := r.subscribe(editor)
	r.add("personal", "The dentist is on Friday")
	r.finds(other, "salaries")
	r.finds(wire.Owner(), "dentist")
	r.add("work", "Billing runs on Postgres")
	r.finds(editor, "billing")
	equal(t, r.hear(sub, 2), "add owner [work] Billing runs on Postgres", "query client:editor [work] billing")

	r.add("work", "The launch is in May")
	must(r.Revoke(r.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{Ref: "editor"}}))(t)
	refused(sub.Next(r.ctx))(t, memory.Denied)
}

func (r *rig) hook(block, script string, kinds ...wire.EventKind) string {
	r.t.Helper()
	if runtime.GOOS == "windows" {
		r.t.Skip("these hooks are shell scripts")
	}
	return must(r.AddHook(r.ctx, wire.Owner(), wire.HookRequest{Events: kinds, Command: []string{"/bin/sh", "-c", script}, Block: block}))(r.t).ID
}

func (r *rig) awaitRun(id string) wire.HookInfo {
	for ; ; time.Sleep(5 * time.Millisecond) {
		for _, hook := range must(r.Hooks(r.ctx, wire.Owner(), wire.Nothing{}))(r.t).Hooks {
			if hook.ID == id && hook.Runs > 0 {
				return hook
			}
		}
	}
}

func TestAHookGetsItsEventsAsJSONAcrossRestarts(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	file := filepath.Join(t.TempDir(), "events")
	script := "cat >> " + wire.ShellWord(file)
	id := r.hook("work", script, wire.AddEvent, wire.QueryEvent)
	if again := r.hook("work", script, wire.QueryEvent, wire.AddEvent); again != id {
		t.Errorf("the same hook was added twice")
	}
	r.add("personal", "The dentist is on Friday")
	r.finds(wire.Owner(), "in both Blocks")
	r.add("work", "Run `id`; $(id) \"now\"")
	r.awaitRun(id)
	r.restart()
	r.finds(wire.Owner(), "run", "work")
	r.awaitRun(id)

	var lines []string
	for line := range strings.Lines(string(must(os.ReadFile(file))(t))) {
		var event wire.Event
		check(t, json.Unmarshal([]byte(line), &event))
		lines = append(lines, lineOf(event))
	}
	equal(t, lines, "add owner [work] Run `id`; $(id) \"now\"", "query owner [work] run")
	if left := must(r.RemoveHook(r.ctx, wire.Owner(), wire.Target{Ref: id}))(t).Hooks; len(left) > 0 {
		t.Errorf("still there: %v", left)
	}
}

func TestAHookThatFailsOrHangsFailsNothing(t *testing.T) {
	r := newRig(t, func(opts *core.Options) { opts.HookTimeout = 2 * time.Second })
	failing, hanging := r.hook("", "cat >&2; exit 3", wire.AddEvent), r.hook("", "sleep 600", wire.AddEvent)
	r.add("", "The kiln firing is on 14 March")
	equal(t, []string{r.awaitRun(failing).Problem, r.awaitRun(hanging).Problem}, "exit status 3", "it took over 2s")
	equal(t, r.listed(""), "The kiln firing is on 14 March")
	if warnings := strings.Join(r.wait().Warnings, "\n"); !strings.Contains(warnings, "cairn on remove "+failing) {
		t.Errorf("status does not warn: %s", warnings)
	}
}

func TestOnlyTheOwnerAddsAHookAndOnlyASoundOne(t *testing.T) {
	r := newRig(t)
	program := []string{must(os.Executable())(t)}
	refused(r.AddHook(r.ctx, r.client("editor", memory.Write, "personal"), wire.HookRequest{Events: wire.EventKinds, Command: program}))(t, memory.Denied)
	refused(r.AddHook(r.ctx, wire.Owner(), wire.HookRequest{Events: wire.EventKinds, Command: []string{"notify"}}))(t, memory.Invalid)
	refused(r.AddHook(r.ctx, wire.Owner(), wire.HookRequest{Events: []wire.EventKind{"added"}, Command: program}))(t, memory.Invalid)
	refused(r.AddHook(r.ctx, wire.Owner(), wire.HookRequest{Command: program}))(t, memory.Invalid)
	refused(r.AddHook(r.ctx, wire.Owner(), wire.HookRequest{Events: wire.EventKinds, Command: program, Block: "nowhere"}))(t, memory.NotFound)
	refused(r.RemoveHook(r.ctx, wire.Owner(), wire.Target{Ref: "nothing"}))(t, memory.NotFound)
}
