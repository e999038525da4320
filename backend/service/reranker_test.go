package service

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/models"
)

func TestTheRerankerLoadsOnDemandAndUnloadsWhenIdle(t *testing.T) {
	r := newRig(t, realEmbedder(t), func(opts *Options) { opts.UnloadAfter = time.Millisecond })
	if r.wait(); r.reranking.loaded() {
		t.Error("it was loaded before anyone asked")
	}
	for range 2 {
		scores := must(r.score(r.ctx, "When is the kiln firing?", []string{"Lunch is at noon.", "The kiln firing is on 14 March."}))(t)
		if scores[0] > -5 || scores[1] < 5 {
			t.Errorf("got %v", scores)
		}
		for r.reranking.loaded() {
			time.Sleep(time.Millisecond)
		}
	}
	closed := r.Service
	r.restart()
	refused(closed.score(r.ctx, "kiln", []string{"kiln"}))(t, memory.Unavailable)
}

func TestAMissingRerankerNamesTheCommandThatFetchesIt(t *testing.T) {
	r := newRig(t)
	if hint := refused(r.score(r.ctx, "", nil))(t, memory.Unavailable); !strings.Contains(hint, "cairn model pull "+models.DefaultReranker().Name) {
		t.Errorf("got %q", hint)
	}
}
