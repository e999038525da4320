package app

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/models"
)

func TestTheRerankerLoadsOnDemandAndUnloadsWhenIdle(t *testing.T) {
	r := newRig(t, realEmbedder(t), func(opts *core.Options) { opts.UnloadAfter = time.Millisecond })
	if r.wait(); r.reranking.loaded() {
		t.Error("it was loaded before anyone asked")
	}
	for range 2 {
		scores := must(r.Score(r.ctx, "When is the kiln firing?", []string{"Lunch is at noon.", "The kiln firing is on 14 March."}))(t)
		if scores[0] > -5 || scores[1] < 5 {
			t.Errorf("got %v", scores)
		}
		for r.reranking.loaded() {
			time.Sleep(time.Millisecond)
		}
	}
	closed := r.Service
	r.restart()
	refused(closed.Score(r.ctx, "kiln", []string{"kiln"}))(t, memory.Unavailable)
}

func TestAMissingRerankerNamesTheCommandThatFetchesIt(t *testing.T) {
	r := newRig(t)
	if hint := refused(r.Score(r.ctx, "", nil))(t, memory.Unavailable); !strings.Contains(hint, "cairn model pull "+models.DefaultReranker().Name) {
		t.Errorf("got %q", hint)
	}
}
