package modelhost_test

import (
	"testing"

	"cairn/backend/app"
	"cairn/backend/app/apptest"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/schema"
	"cairn/backend/modelhost"
	"cairn/backend/wire"
	"cairn/models"
)

func TestAModelMayTakeHalfOfTheMemory(t *testing.T) {
	coretest.Equal(t, []bool{modelhost.TooLittleMemory(4e9, 3e9), modelhost.TooLittleMemory(8e9, 3e9), modelhost.TooLittleMemory(0, 3e9)}, true, false, false)
}

func TestHistoryIsReadAgainOnceTheOfferedModelHasCome(t *testing.T) {
	r := apptest.New(t)
	r.Ingest(coretest.Chat("c", "", "Hello"))
	// The conversation now counts as read.
	coretest.Check(t, r.Bookkeep(t.Context(), func(tx *core.Ledger) error { return tx.ClearJobs(schema.ExtractJob) }))
	for want, use := range []bool{false, true} {
		app.Feature[*modelhost.Host](r.App).EndOfferedDownload(models.DefaultChat(), use)
		coretest.Equal(t, []int{apptest.Call(r, (*app.App).Status, wire.Nothing{}).Curator.Messages}, want)
	}
}
