package app

import (
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
	"cairn/models"
)

func TestTheChatOfferCountsWhatAModelWouldRead(t *testing.T) {
	r := newRig(t)
	yesterday := time.Now().Add(-oneDay).Format(time.DateOnly)
	r.ingest(intoPersonal, saidOn(yesterday, chat("new", "", "Hello")), saidOn("2020-01-01", chat("old", "", "Goodbye")))
	r.ingest(wire.IngestOptions{}, saidOn(yesterday, chat("in the inbox", "", "Good day")))
	offer := must(r.OfferChat(r.ctx, wire.Owner(), wire.Nothing{}))(t)
	if offer.Conversations != 1 || offer.Model.Name != models.DefaultChat().Name || offer.MachineMemoryBytes == 0 || !offer.Unwanted {
		t.Errorf("got %+v", offer)
	}
	r.set("", "curator-days", "0")
	equal(t, []int{must(r.OfferChat(r.ctx, wire.Owner(), wire.Nothing{}))(t).Conversations}, 2)
	refused(r.OfferChat(r.ctx, r.client("editor", memory.Write, "personal"), wire.Nothing{}))(t, memory.Denied)
}

// readToTheEnd has the vault's conversations count as read, and returns how many wait to be read at any later time.
func (r *rig) readToTheEnd() (waiting func() int) {
	check(r.t, r.Bookkeep(r.ctx, func(tx *core.Ledger) error { return tx.ClearJobs(schema.ExtractJob) }))
	return func() int { return must(r.Status(r.ctx, wire.Owner(), wire.Nothing{}))(r.t).Curator.Messages }
}
