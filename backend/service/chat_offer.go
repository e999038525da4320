package service

import (
	"context"

	"cairn/backend/core/schema"
	"cairn/backend/power"
	"cairn/models"
)

// What the default chat model takes of one core to read a typical conversation, and to sit its self-test.
const secondsPerConversation, selfTestSeconds = 5, 120

// A ChatOffer says what the default chat model would cost on this machine.
type ChatOffer struct {
	Model ModelInfo `json:"model"`
	// InUse names the chat model that curates already, if one does.
	InUse string `json:"in_use,omitempty"`
	// Unwanted says that the user has the curator work without a model, or not at all.
	Unwanted bool `json:"unwanted"`
	// Conversations counts those of the last Days, which a model reads. With 0 days it reads them all.
	Conversations int `json:"conversations"`
	Days          int `json:"days"`
	// SecondsEach is the time of one core that a conversation takes.
	SecondsEach int `json:"seconds_each"`
	// SecondsFirst is that of the self-test, which comes once, before the first.
	SecondsFirst int `json:"seconds_first"`
	// MachineMemoryBytes is 0 where it cannot be told.
	MachineMemoryBytes int64 `json:"machine_memory_bytes"`
	TooLittleMemory    bool  `json:"too_little_memory"`
}

// tooLittleMemory leaves half to the user's own programs, since the curator works while they do.
func tooLittleMemory(machine, model int64) bool { return machine > 0 && model > machine/2 }

// OfferChat describes the default chat model, and the work that it would have.
func (s *Service) OfferChat(ctx context.Context, caller Caller, _ Nothing) (offer ChatOffer, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		offer = ChatOffer{
			Model: DescribeModel(s.modelStore(), models.DefaultChat()), InUse: s.localModel(v.catalog).name,
			Unwanted: s.curatorMode(v.catalog) != automatic,
			Days:     v.number(daysSetting), SecondsEach: secondsPerConversation, SecondsFirst: selfTestSeconds,
			MachineMemoryBytes: power.Memory(),
		}
		offer.TooLittleMemory = tooLittleMemory(offer.MachineMemoryBytes, offer.Model.MemoryBytes)
		since := s.opts.Clock().AddDate(0, 0, -offer.Days)
		for _, block := range v.openBlocks() {
			if block.IsInbox() {
				continue
			}
			conversations, err := v.Conversations(block.ID)
			for i := 0; i < len(conversations) && err == nil; i++ {
				var extent schema.Extent
				extent, err = v.Extent(conversations[i].ID)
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
func (s *Service) rereadOnceFetched(m models.Model) {
	ds := &s.downloads
	started := ds.last(m)
	wait := func() {
		<-started.done
		if ended := ds.last(m); ended.err != nil || !ended.use {
			return
		}
		if _, err := s.Reread(context.Background(), Owner(), BlocksScope{}); err != nil {
			s.opts.Log.Warn("cannot have conversations read again", "error", err)
		}
	}
	ds.change(func() {
		if !ds.closed {
			ds.all.Go(wait)
		}
	})
}
