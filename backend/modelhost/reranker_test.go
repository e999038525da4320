package modelhost_test

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/app"
	"cairn/backend/app/apptest"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/models"
)

func TestTheRerankerLoadsOnDemandAndUnloadsWhenIdle(t *testing.T) {
	r := apptest.New(t, coretest.RealModels(t), func(opts *core.Options) { opts.UnloadAfter = time.Millisecond })
	host := app.Feature[*modelhost.Host](r.App)
	if r.CaughtUp(); host.RerankerLoaded() {
		t.Error("it was loaded before anyone asked")
	}
	for range 2 {
		scores := coretest.Must(host.Score(t.Context(), "When is the kiln firing?", []string{"Lunch is at noon.", "The kiln firing is on 14 March."}))(t)
		if scores[0] > -5 || scores[1] < 5 {
			t.Errorf("got %v", scores)
		}
		for host.RerankerLoaded() {
			time.Sleep(time.Millisecond)
		}
	}
	r.Restart()
	coretest.Refused(host.Score(t.Context(), "kiln", []string{"kiln"}))(t, memory.Unavailable)
}

func TestAMissingRerankerNamesTheCommandThatFetchesIt(t *testing.T) {
	host := app.Feature[*modelhost.Host](apptest.New(t).App)
	if hint := coretest.Refused(host.Score(t.Context(), "", nil))(t, memory.Unavailable); !strings.Contains(hint, "cairn model pull "+models.DefaultReranker().Name) {
		t.Errorf("got %q", hint)
	}
}
