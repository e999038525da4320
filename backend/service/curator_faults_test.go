package service

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

func TestWhateverTheModelSaysNothingIsLost(t *testing.T) {
	note := strings.Repeat("I keep notes on glazes and clay. ", 125) + "The kiln firing is on 14 March"
	for name, c := range map[string]struct {
		reply  string
		failed bool
	}{
		"half an object":     {`{"memories": [{"quotes": [{"turn": 1, "te`, true},
		"a missing key":      {`{"facts": []}`, true},
		"no fact":            {foundNothing, false},
		"thinking aloud":     {"<think>Is there a {fact} here?</think>\n" + foundNothing, false},
		"a turn not offered": {extraction("The user owns a yacht", "I own a yacht", 99), false},
		"our own example":    {extraction("The user is allergic to peanuts", "I keep notes", 0), false},
	} {
		t.Run(name, func(t *testing.T) {
			model := &script{extract: says(c.reply)}
			r := modelRig(t, model, false)
			other := r.add("", "Staging deploys need --no-warm")
			r.add("", note)
			r.andAfterRestart(func() {
				status := r.wait()
				if (status.Curator.Failed == 1) != c.failed || c.failed && model.heard("glazes") != maxAttempts || len(r.get(other).History) != 1 {
					t.Errorf("%d calls left %+v", model.heard("glazes"), status.Curator)
				}
				equal(t, r.finds(Owner(), "kiln"), note)
				equal(t, r.listed(""), note, "Staging deploys need --no-warm")
			})
			model.extract = nil
			must(r.RetryCurator(r.ctx, Owner(), Nothing{}))(t)
			if status := r.wait(); status.Curator.Failed != 0 || status.Curator.Problem != "" {
				t.Errorf("after a retry: %+v", status.Curator)
			}
		})
	}
}

func TestAModelThatSaysDeleteDestroysNoTruth(t *testing.T) {
	for _, finding := range []string{"delete", "updates", "ends", "same", "extends"} {
		r := modelRig(t, &script{judge: says(verdict(finding))}, false)
		for _, text := range []string{"Ines works at Larkmoor", "Ines runs the Larkmoor chess club", "Port 8080 is the API", "Port 8081 is the admin page"} {
			r.add("", text)
		}
		if r.wait(); len(r.listed("")) != 4 {
			t.Errorf("%s left %q", finding, r.listed(""))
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
		return extraction("The user's locker word is quillwort", "locker word is quillwort", 0), ctx.Err()
	}}
	r := modelRig(t, model, false)
	r.ingest(intoPersonal, chat("a", "", "My locker word is quillwort, I always forget it"))
	<-thinking
	// The model is stuck, and calls return all the same.
	id := r.add("", "Locker word is quillwort")
	if jobs := must(r.jobsOf(extractJob))(t); len(jobs) != 1 || jobs[0].Attempts != 1 {
		t.Errorf("the attempt was not on disk before the model ran: %+v", jobs)
	}
	must(r.Forget(r.ctx, Owner(), ref(id)))(t)
	close(release)
	r.wait()
	if all := fmt.Sprint(r.ask(Owner(), RecallRequest{Query: "locker word"}), r.listed(""), r.said("")); strings.Contains(all, "quillwort") {
		t.Errorf("got %s", all)
	}
}

func (r *rig) jobsOf(kind string) (jobs []memory.Job, err error) {
	err = r.vault.Read(r.ctx, func(tx *vault.Tx) error {
		jobs, err = tx.NextJobs(kind, 99, time.Now().AddDate(1, 0, 0), 0, 99, false)
		return err
	})
	return jobs, err
}

func TestWhatWasForgottenIsNotLearntAgainInOtherWords(t *testing.T) {
	r := newRig(t, curated)
	must(r.Forget(r.ctx, Owner(), ref(r.add("", "Allergic to peanuts"))))(t)
	r.ingest(intoPersonal, chat("c", "", "I am allergic to both shellfish and peanuts. I live in Lyon."))
	r.wait()
	equal(t, r.listed(""), r.holding("", "Lyon").Text)
}

func TestAModelThatFailsItsSelfTestOnlyProposes(t *testing.T) {
	r := modelRig(t, &script{judge: says(verdict("updates")), extract: says(extraction("The glaze recipe is tenmoku", "glaze recipe is tenmoku", 0))}, true)
	r.ingest(intoPersonal, chat("c", "", "I live in Lyon. I wonder about kilns. Anyway glaze recipe is tenmoku there"))
	status := r.wait()
	proposal := findIn(r.decisions(), func(d *DecisionInfo) bool { return d.Proposed })
	if !strings.HasPrefix(status.Curator.SelfTest, "failed") || proposal == nil || r.get(proposal.Memory).State != memory.Archived {
		t.Fatalf("got %+v and %+v", status.Curator, r.decisions())
	}
	if lyon := r.holding("", "Lyon"); lyon.State != memory.Current {
		t.Errorf("the rules did not decide: %+v", lyon)
	}
	// Or it might merge the accepted memory with the rules' own wording of it.
	r.set("", CuratorPausedKey, "true")
	must(r.AcceptDecision(r.ctx, Owner(), ref(proposal.ID)))(t)
	refused(r.AcceptDecision(r.ctx, Owner(), ref(proposal.ID)))(t, memory.Invalid)
	if got := r.get(proposal.Memory); got.State != memory.Current {
		t.Errorf("got %+v", got)
	}
}

func TestTheModelReadsRecentHistoryNewestFirstAndIsUnloaded(t *testing.T) {
	var onBattery atomic.Bool
	onBattery.Store(true)
	model := &script{}
	r := modelRig(t, model, false, func(opts *Options) { opts.OnBattery, opts.UnloadAfter = onBattery.Load, time.Nanosecond })
	ago := func(days int) string { return time.Now().AddDate(0, 0, -days).Format(time.DateOnly) }
	r.ingest(intoPersonal, saidOn(ago(30), chat("a", "", "I play the cello.")), saidOn(ago(2), chat("b", "", "I play the oboe.")),
		saidOn(ago(200), chat("c", "", "I am allergic to peanuts.")), saidOn(ago(1), chat("d", "", "ok thanks", "You are welcome.")))
	if status := r.wait().Curator; status.State != CuratorOnBattery || status.Messages != 5 || model.loads.Load() != 0 {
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
	must(r.Reread(r.ctx, Owner(), BlocksScope{}))(t)
	if r.wait(); model.heard("peanuts") == 0 {
		t.Error("it was asked for more, and did not read it")
	}
}

func TestAModelThatEndsTheProcessLeavesTheWorkToTheRules(t *testing.T) {
	model := &script{}
	r := modelRig(t, model, false)
	key := r.localModel(r.catalog.Load()).key
	check(t, r.vault.Write(r.ctx, func(tx *vault.Tx) error { return tx.CountAttempt(loadChatJob, key, maxAttempts) }))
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
		reply := extraction("The team deploys on Tuesdays", "We deploy on Tuesdays", 0)
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": reply}}}})
	}))
	defer server.Close()
	r := newRig(t, curated)
	r.blocks("work")
	for key, value := range map[string]string{"endpoint-url": server.URL + "/v1", "endpoint-model": "remote", "endpoint-key": "letmein"} {
		r.set("", key, value)
	}
	r.set("work", "endpoint", "on")
	if settings := fmt.Sprint(must(r.Settings(r.ctx, Owner(), BlockRequest{}))(t)); strings.Contains(settings, "letmein") {
		t.Errorf("the key is shown in %s", settings)
	}
	down.Store(true)
	r.set("", CuratorPausedKey, "on")
	r.ingest(intoPersonal, chat("p", "", "I am allergic to peanuts."))
	r.ingest(IngestOptions{Block: "work"}, chat("w", "", "We deploy on Tuesdays."))
	r.ingest(IngestOptions{}, notes("The clinic visit is in March"))
	must(r.Move(r.ctx, Owner(), MoveRequest{ref(r.add("work", "The clinic visit is in May")), "inbox"}))(t)
	r.set("", CuratorPausedKey, "off")
	if status := r.wait().Curator; status.Failed != 0 || status.Problem == "" || status.Messages != 1 {
		t.Errorf("during an outage: %+v", status)
	}
	r.holding("personal", "peanuts")
	down.Store(false)
	if status := r.wait().Curator; heard.heard("Tuesdays") == 0 || heard.heard("allergic to peanuts.")+heard.heard("clinic") != 0 || status.Messages != 0 {
		t.Errorf("got %+v after %d calls", status, len(heard.prompts))
	}
}

func TestARealModelGoesThroughEveryPipeline(t *testing.T) {
	r := newRig(t, curated, realEmbedder(t))
	r.set("personal", "core-cap", "0")
	r.set("", CuratorModelKey, llmtest.Chat(t))
	// So small a model fails the self-test. Here it decides all the same, and the guards have to hold.
	key := selfTestPrefix + r.localModel(r.catalog.Load()).key
	check(t, r.administer(r.ctx, Owner(), func(e *edit) error { return e.PutSetting(key, selfTestPassed) }))
	r.set("", CuratorKey, rulesOnly)
	r.ingest(intoPersonal, chat("a", "", "Ines works at Larkmoor. We chose Postgres for billing."))
	r.wait()
	r.set("", CuratorKey, automatic)
	r.add("", "Ines runs the Larkmoor chess club")
	r.ingest(intoPersonal, chat("b", "", "I am allergic to peanuts.", "Noted."))
	check(t, r.curate(r.ctx, func(e *edit) error {
		return firstError(e.PutSummary(memory.Summary{BlockID: e.view.active.ID}), e.queueSummary(e.view.active.ID, "", e.Now()))
	}))

	status := r.wait().Curator
	if status.State != CuratorIdle || !status.Loaded || status.Failed+status.Retrying != 0 || status.Problem != "" {
		t.Errorf("got %+v", status)
	}
	if r.holding("", "chess").State != memory.Current || must(r.Block(r.ctx, Owner(), Target{"personal"}))(t).Summary == "" {
		t.Errorf("current: %q", r.listed(""))
	}
	for _, kind := range []string{extractJob, resolveJob, summariseJob} {
		if r.curation.pace[kind] == 0 {
			t.Errorf("no %s job ran", kind)
		}
	}
}
