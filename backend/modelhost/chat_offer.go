package modelhost

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/core/schema"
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
func (s *Host) OfferChat(ctx context.Context, caller wire.Caller, _ wire.Nothing) (offer wire.ChatOffer, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		offer = wire.ChatOffer{
			Model: DescribeModel(s.ModelStore(), models.DefaultChat()), InUse: s.LocalModel(r.Catalog).Name,
			Unwanted: s.CuratorMode(r.Catalog) != settings.Automatic,
			Days:     r.Number(settings.CuratorDays), SecondsEach: secondsPerConversation, SecondsFirst: selfTestSeconds,
			MachineMemoryBytes: power.Memory(),
		}
		offer.TooLittleMemory = tooLittleMemory(offer.MachineMemoryBytes, offer.Model.MemoryBytes)
		since := s.Clock().AddDate(0, 0, -offer.Days)
		for _, block := range r.OpenBlocks() {
			if block.IsInbox() {
				continue
			}
			conversations, err := r.Conversations(block.ID)
			for i := 0; i < len(conversations) && err == nil; i++ {
				var extent schema.Extent
				extent, err = r.Extent(conversations[i].ID)
				if extent.Messages > 0 && (offer.Days == 0 || !extent.LastTime.Before(since)) {
					offer.Conversations++
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return offer, err
}

// rereadOnceFetched is for first run, where the history is read without the model while that downloads.
func (s *Host) rereadOnceFetched(m models.Model) {
	ds := &s.downloads
	started := ds.last(m)
	wait := func() {
		<-started.done
		if ended := ds.last(m); ended.err != nil || !ended.use {
			return
		}
		if err := s.Fetched(context.Background()); err != nil {
			s.Log.Warn("cannot have conversations read again", "error", err)
		}
	}
	ds.change(func() {
		if !ds.closed {
			ds.all.Go(wait)
		}
	})
}
