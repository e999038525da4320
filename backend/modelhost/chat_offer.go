package modelhost

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/power"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/models"
)

// What the default chat model takes of one core to read a typical conversation, and to sit its self-test.
const secondsPerConversation, selfTestSeconds = 5, 120

// tooLittleMemory leaves half to the user's own programs, since the curator works while they do.
func tooLittleMemory(machine, model int64) bool { return machine > 0 && model > machine/2 }

// OfferChat describes the default chat model, and the work that it would have.
func (h *Host) OfferChat(ctx context.Context, caller wire.Caller, _ wire.Nothing) (offer wire.ChatOffer, err error) {
	err = h.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		offer = wire.ChatOffer{
			Model: DescribeModel(h.ModelStore(), models.DefaultChat()), InUse: h.LocalModel(r.Catalog).Name,
			Unwanted: h.CuratorMode(r.Catalog) != settings.Automatic,
			Days:     r.Number(settings.CuratorDays), SecondsEach: secondsPerConversation, SecondsFirst: selfTestSeconds,
			MachineMemoryBytes: power.Memory(),
		}
		offer.TooLittleMemory = tooLittleMemory(offer.MachineMemoryBytes, offer.Model.MemoryBytes)
		since := h.Clock().AddDate(0, 0, -offer.Days)
		return lists.Each(slices.DeleteFunc(r.OpenBlocks(), (*memory.Block).IsInbox), func(block *memory.Block) error {
			conversations, err := r.Conversations(block.ID)
			if err != nil {
				return err
			}
			return lists.Each(conversations, func(c memory.Conversation) error {
				extent, err := r.Extent(c.ID)
				if extent.Messages > 0 && (offer.Days == 0 || !extent.LastTime.Before(since)) {
					offer.Conversations++
				}
				return err
			})
		})
	})
	return offer, err
}

// rereadOnceFetched is for first run, where the history is read without the model while that downloads.
func (h *Host) rereadOnceFetched(m models.Model) {
	ds := &h.downloads
	started := ds.last(m)
	wait := func() {
		<-started.done
		if ended := ds.last(m); ended.err != nil || !ended.use {
			return
		}
		if err := h.Fetched(context.Background()); err != nil {
			h.Log.Warn("cannot have conversations read again", "error", err)
		}
	}
	ds.change(func() {
		if !ds.closed {
			ds.all.Go(wait)
		}
	})
}
