package curation_test

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/app"
	"cairn/backend/app/apptest"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/schema"
	"cairn/backend/features/blocks"
	"cairn/backend/features/curation"
	"cairn/backend/features/memories"
	"cairn/backend/lists"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestARealModelGoesThroughEveryPipeline(t *testing.T) {
	r := apptest.New(t, coretest.RealModels(t), func(opts *core.Options) { opts.Curator = "" })
	r.Configure("personal", "core-cap", "0")
	r.Configure("", settings.CuratorModelKey, llmtest.Chat(t))
	// So small a model fails the self-test. Here it decides all the same, and the guards have to hold.
	coretest.PassSelfTest(t, r.Store, app.Feature[*modelhost.Host](r.App).LocalModel(r.Catalog()).Key)
	r.Configure("", settings.CuratorKey, "rules")
	r.Ingest(coretest.Chat("a", "", "Ines works at Larkmoor. We chose Postgres for billing."))
	r.CaughtUp()
	r.Configure("", settings.CuratorKey, settings.Automatic)
	r.Add("", "Ines runs the Larkmoor chess club")
	r.Ingest(coretest.Chat("b", "", "I am allergic to peanuts.", "Noted."))
	coretest.Check(t, r.Curate(t.Context(), func(e *core.Writer) error {
		return lists.FirstError(e.PutSummary(memory.Summary{BlockID: e.Active.ID}), e.QueueSummary(e.Active.ID, "", e.Now()))
	}))

	status := r.CaughtUp().Curator
	if status.State != wire.CuratorIdle || !status.Loaded || status.Failed+status.Retrying != 0 || status.Problem != "" {
		t.Errorf("got %+v", status)
	}
	all := apptest.Call(r, (*memories.Service).List, wire.ListRequest{All: true}).Memories
	chess := slices.DeleteFunc(slices.Clone(all), func(m wire.MemoryInfo) bool { return !strings.Contains(m.Text, "chess") })
	if len(chess) != 1 || chess[0].State != memory.Current || apptest.Call(r, (*blocks.Service).Block, wire.Target{Ref: "personal"}).Summary == "" {
		t.Errorf("got %+v", all)
	}
	for _, kind := range []string{schema.ExtractJob, schema.ResolveJob, schema.SummariseJob} {
		if app.Feature[*curation.Service](r.App).Pace(kind) == 0 {
			t.Errorf("no %s job ran", kind)
		}
	}
}
