package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/schema"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestWhateverTheModelSaysNothingIsLost(t *testing.T) {
	note := strings.Repeat("ok. ", 130) + "Been practising the cello"
	for name, c := range map[string]struct {
		reply  string
		err    error
		failed bool
	}{
		"a fault":         {err: errors.New("the model broke"), failed: true},
		"no answer":       {err: llm.ErrNoAnswer},
		"no fact":         {reply: foundNothing},
		"chatter":         {reply: "Sure! Been practising the cello"},
		"an invention":    {reply: "- I own a yacht."},
		"our own example": {reply: "- My sister Maren is vegan."},
	} {
		t.Run(name, func(t *testing.T) {
			model := &script{extract: func(context.Context, string) (string, error) { return c.reply, c.err }}
			r := modelRig(t, model, false)
			other := r.add("", "Staging deploys need --no-warm")
			r.add("", note)
			r.andAfterRestart(func() {
				status := r.wait()
				if (status.Curator.Failed == 1) != c.failed || c.failed && model.heard("cello") != core.MaxAttempts || len(r.get(other).History) != 1 {
					t.Errorf("%d calls left %+v", model.heard("cello"), status.Curator)
				}
				equal(t, r.finds(wire.Owner(), "cello"), note)
				equal(t, r.listed(""), note, "Staging deploys need --no-warm")
			})
			model.extract = nil
			must(r.RetryCurator(r.ctx, wire.Owner(), wire.Nothing{}))(t)
			if status := r.wait(); status.Curator.Failed != 0 || status.Curator.Problem != "" {
				t.Errorf("after a retry: %+v", status.Curator)
			}
		})
	}
}

func TestAModelThatAlwaysAgreesDestroysNoTruth(t *testing.T) {
	r := modelRig(t, &script{judge: says(outOfDate)}, false)
	for _, text := range []string{"Ines works at Larkmoor", "Ines runs the Larkmoor chess club", "Port 8080 is the API", "Port 8081 is the admin page"} {
		r.add("", text)
	}
	if r.wait(); len(r.listed("")) != 4 {
		t.Errorf("it left %q", r.listed(""))
	}
}

func TestOnlyADatedStatementRetiresAndNeverAPinOrCore(t *testing.T) {
	const old, changed = "The upload limit is 10 MB.", "The upload limit is now 25 MB."
	before := time.Now().AddDate(0, -2, 0)
	for name, c := range map[string]struct {
		earlier, later wire.RememberRequest
		retired        bool
	}{
		"a plain update": {retired: true},
		"pinned":         {earlier: wire.RememberRequest{Pinned: true}},
		"in core":        {earlier: wire.RememberRequest{Core: true}},
		"not yet":        {later: wire.RememberRequest{ValidFrom: time.Now().AddDate(0, 5, 0)}},
	} {
		r := modelRig(t, &script{judge: says(outOfDate)}, false)
		c.earlier.Text, c.earlier.ValidFrom, c.later.Text = old, before, changed
		must(r.Remember(r.ctx, wire.Owner(), c.earlier))(t)
		must(r.Remember(r.ctx, wire.Owner(), c.later))(t)
		r.wait()
		if state := r.holding("", "10 MB").State; (state != memory.Current) != c.retired || (len(r.conflicts()) == 0) != c.retired {
			t.Errorf("%s: it is %s, with %d conflicts", name, state, len(r.conflicts()))
		}
	}
	for date, retired := range map[string]bool{"2024-05-01": true, "": false, "2062-01-01": false} {
		r := modelRig(t, &script{judge: says(outOfDate)}, false)
		r.set("personal", "core-cap", "0")
		later := chat("b", "", "I live in Leeds now.")
		if date != "" {
			later = saidOn(date, later)
		}
		r.set("", "curator-days", "0")
		r.ingest(intoPersonal, saidOn("2024-01-01", chat("a", "", "I live in Lisbon.")), later)
		if r.wait(); (r.holding("", "Lisbon").State != memory.Current) != retired {
			t.Errorf("after a chat of %q: %q", date, r.listed(""))
		}
	}
}

func TestForgettingWinsOverAJobThatIsUnderWay(t *testing.T) {
	thinking, release := make(chan struct{}, 10), make(chan struct{})
	model := &script{extract: func(ctx context.Context, _ string) (string, error) {
		thinking <- struct{}{}
		select {
		case <-release:
		case <-ctx.Done():
		}
		return "- The user's locker word is quillwort", ctx.Err()
	}}
	r := modelRig(t, model, false)
	r.ingest(intoPersonal, chat("a", "", "My locker word is quillwort, I always forget it"))
	r.until("the model is asked", func() bool { return len(thinking) > 0 })
	// The model is stuck, and calls return all the same.
	id := r.add("", "Locker word is quillwort")
	if jobs := must(r.jobsOf(schema.ExtractJob))(t); len(jobs) != 1 || jobs[0].Attempts != 1 {
		t.Errorf("the attempt was not on disk before the model ran: %+v", jobs)
	}
	must(r.Forget(r.ctx, wire.Owner(), ref(id)))(t)
	close(release)
	r.wait()
	if all := fmt.Sprint(r.ask(wire.Owner(), wire.RecallRequest{Query: "locker word"}), r.listed(""), r.said("")); strings.Contains(all, "quillwort") {
		t.Errorf("got %s", all)
	}
}

func (r *rig) jobsOf(kind string) (jobs []memory.Job, err error) {
	err = r.Inspect(r.ctx, func(tx *core.FullReader) error {
		jobs, err = tx.NextJobs(kind, 99, time.Now().AddDate(1, 0, 0), 0, 99, nil)
		return err
	})
	return jobs, err
}

func TestWhatWasForgottenIsNotLearntAgainInOtherWords(t *testing.T) {
	r := newRig(t, curated)
	must(r.Forget(r.ctx, wire.Owner(), ref(r.add("", "Allergic to peanuts"))))(t)
	r.ingest(intoPersonal, chat("c", "", "I am allergic to both shellfish and peanuts. I live in Lyon."))
	r.wait()
	equal(t, r.listed(""), r.holding("", "Lyon").Text)
}

func TestAModelIsSparedTheJobsThatItFails(t *testing.T) {
	model := &script{judge: says(outOfDate), summarise: says("The ferry timetable comes from a spreadsheet. Tickets go through Mollie.")}
	r := modelRig(t, model, true)
	r.ingest(intoPersonal, chat("c", "", "I play the cello. I play the oboe. I keep notes on glazes and clay."))
	status := r.wait().Curator
	if status.SelfTest != "failed: writing lessons, noting facts, judging pairs" || len(r.conflicts()) != 0 || model.heard("Second: I play the oboe") != 0 {
		t.Errorf("got %+v and %+v", status, r.conflicts())
	}
	if r.holding("", "cello"); model.heard("- I play the cello") == 0 {
		t.Error("it was not asked for a summary")
	}
}

func TestAProposalOfAnEarlierReleaseCanBeAccepted(t *testing.T) {
	r := newRig(t)
	old, newer := r.add("", "My desk is on floor 2"), r.add("", "My desk is on floor 6")
	check(t, r.Curate(r.ctx, func(e *core.Writer) error {
		return e.RecordDecision(memory.CuratorDecision{Action: memory.ActSupersede, Memory: old, Other: newer, Proposed: true})
	}))
	proposal := r.decision(memory.ActSupersede)
	must(r.AcceptDecision(r.ctx, wire.Owner(), ref(proposal.ID)))(t)
	refused(r.AcceptDecision(r.ctx, wire.Owner(), ref(proposal.ID)))(t, memory.Invalid)
	equal(t, r.listed(""), "My desk is on floor 6")
}

func TestTheModelReadsRecentHistoryNewestFirstAndIsUnloaded(t *testing.T) {
	var onBattery atomic.Bool
	onBattery.Store(true)
	model := &script{}
	r := modelRig(t, model, false, func(opts *core.Options) { opts.OnBattery, opts.UnloadAfter = onBattery.Load, time.Nanosecond })
	ago := func(days int) string { return time.Now().AddDate(0, 0, -days).Format(time.DateOnly) }
	r.ingest(intoPersonal, saidOn(ago(30), chat("a", "", "been practising the cello")), saidOn(ago(2), chat("b", "", "been practising the oboe")),
		saidOn(ago(200), chat("c", "", "I am allergic to peanuts. Ghent is home")), saidOn(ago(1), chat("d", "", "ok thanks", "You are welcome.")))
	if status := r.wait().Curator; status.State != wire.CuratorOnBattery || status.Messages != 5 || model.loads.Load() != 0 {
		t.Fatalf("on battery: %+v", status)
	}
	onBattery.Store(false)
	r.wait()
	r.until("the model is unloaded", func() bool { return model.closes.Load() == 1 })
	if len(model.prompts) != 2 || !strings.Contains(model.prompts[0], "oboe") || !strings.Contains(model.prompts[1], "cello") || model.loads.Load() != 1 {
		t.Errorf("%d loads for %q", model.loads.Load(), model.prompts)
	}
	r.holding("", "peanuts")

	r.set("", "curator-days", "0")
	must(r.Reread(r.ctx, wire.Owner(), wire.BlocksScope{}))(t)
	if r.wait(); model.heard("Ghent") == 0 {
		t.Error("it was asked for more, and did not read it")
	}
}

func TestAModelThatEndsTheProcessLeavesTheWorkToTheRules(t *testing.T) {
	model := &script{}
	r := modelRig(t, model, false)
	key := r.LocalModel(r.Catalog()).Key
	check(t, r.Bookkeep(r.ctx, func(tx *core.Ledger) error { return tx.CountAttempt(loadChatJob, key, core.MaxAttempts) }))
	r.ingest(intoPersonal, chat("c", "", "I am allergic to peanuts."))
	if status := r.wait(); model.loads.Load() != 0 || !strings.Contains(status.Curator.Problem, "ended twice") {
		t.Errorf("got %+v", status.Curator)
	}
	r.holding("", "peanuts")
}

func TestAnEndpointHearsOnlyTheBlocksThatAllowIt(t *testing.T) {
	var down atomic.Bool
	heard := &script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if down.Load() || request.Header.Get("Authorization") != "Bearer letmein" {
			http.Error(w, "no", http.StatusServiceUnavailable)
			return
		}
		body, _ := io.ReadAll(request.Body)
		heard.mu.Lock()
		heard.prompts = append(heard.prompts, string(body))
		heard.mu.Unlock()
		reply := "- Been practising the cello"
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": reply}}}})
	}))
	defer server.Close()
	r := newRig(t, curated)
	r.blocks("work")
	for key, value := range map[string]string{"endpoint-url": server.URL + "/v1", "endpoint-model": "remote", "endpoint-key": "letmein"} {
		r.set("", key, value)
	}
	r.set("work", "endpoint", "on")
	coretest.PassSelfTest(t, r.Store, server.URL+"/v1 remote")
	if settings := fmt.Sprint(must(r.Settings(r.ctx, wire.Owner(), wire.BlockRequest{}))(t)); strings.Contains(settings, "letmein") {
		t.Errorf("the key is shown in %s", settings)
	}
	down.Store(true)
	r.set("", settings.CuratorPausedKey, "on")
	r.ingest(intoPersonal, chat("p", "", "I am allergic to peanuts. Ghent is home"))
	r.ingest(wire.IngestOptions{Block: "work"}, chat("w", "", "We deploy on Tuesdays. Been practising the cello"))
	r.ingest(wire.IngestOptions{}, notes("The clinic visit is in March"))
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(r.add("work", "The clinic visit is in May")), Block: "inbox"}))(t)
	r.set("", settings.CuratorPausedKey, "off")
	if status := r.wait().Curator; status.Failed != 0 || status.Problem == "" || status.Messages != 1 {
		t.Errorf("during an outage: %+v", status)
	}
	r.holding("personal", "peanuts")
	down.Store(false)
	if status := r.wait().Curator; heard.heard("cello") == 0 || heard.heard("Ghent")+heard.heard("clinic") != 0 || status.Messages != 0 {
		t.Errorf("got %+v after %d calls", status, len(heard.prompts))
	}
}
