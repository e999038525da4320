package core

import (
	"cairn/backend/core/access"
	"cairn/backend/core/internal/blockindex"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// EraseForPeer erases those of a Block's memories that another member has erased. It leaves messages alone.
func (w *Writer) EraseForPeer(block memory.ID, ids []memory.ID) error {
	bar, err := w.Barrier()
	target := vault.Target{Kind: memory.ForMember, Memories: map[memory.ID]memory.ID{}}
	for i := 0; i < len(ids) && err == nil; i++ {
		found, findErr := w.LookUp(string(ids[i]))
		erased, erasedErr := bar.Erased(ids[i])
		if err = lists.FirstError(findErr, erasedErr); !erased && (len(found) == 0 || found[0].Memory != nil && found[0].Block() == block) {
			target.Memories[ids[i]] = block
		}
	}
	if err != nil || len(target.Memories) == 0 {
		return err
	}
	plan, err := w.PlanErasure(target)
	if err == nil {
		_, err = w.Erase(plan)
	}
	return err
}

// Erase carries out a plan, and has what is in RAM follow. The worker does the rest, unless finishErasures is called first.
func (w *Writer) Erase(plan *vault.Plan) (memory.Receipt, error) {
	if err := w.tellErased(plan.Memories); err != nil {
		return memory.Receipt{}, err
	}
	before := w.Blocks
	receipt, err := w.tx.Erase(plan)
	if err != nil {
		return receipt, err
	}
	if err := w.reloadCatalog(); err != nil {
		return receipt, err
	}
	clear(w.store.watchlists)
	for _, gone := range []map[memory.ID]memory.ID{plan.Memories, plan.Messages} {
		for id, block := range gone {
			w.reindex(block, id, nil)
		}
	}
	err = lists.FirstError(w.reindexCut(plan), w.queueSummariesAgain(plan.Summaries))
	for _, b := range before {
		err = lists.FirstError(err, w.purge(b.ID, receipt.Erased.Other > 0))
	}
	w.erased = true
	return receipt, err
}

// tellErased tells listeners which memories go, and nothing of what they said.
func (w *Writer) tellErased(memories map[memory.ID]memory.ID) error {
	if !w.store.events.heard.Load() {
		return nil
	}
	for id := range memories {
		found, err := w.FindMemories(string(id))
		if err != nil {
			return err
		}
		for _, m := range found {
			w.tellRemoval(&m)
		}
	}
	return nil
}

func (w *Writer) reindexCut(plan *vault.Plan) (err error) {
	for _, cut := range []map[memory.ID]memory.ID{plan.MemoriesCut, plan.MessagesCut, plan.Resembling} {
		for id, block := range cut {
			err = lists.FirstError(err, w.WithRecord(id, func(r memory.Record) error {
				if r.Memory != nil {
					w.reindex(block, id, index.MemoryItem(r.Memory))
				} else {
					w.reindex(block, id, index.MessageItem(r.Message, index.ConversationOf(r.Conversation)))
				}
				return nil
			}))
		}
	}
	return err
}

func (w *Writer) queueSummariesAgain(gone []memory.Summary) (err error) {
	for _, summary := range gone {
		if w.BlockByID(summary.BlockID) == nil {
			continue
		}
		w.touch(summary.BlockID)
		extent, extentErr := w.Extent(summary.ConversationID)
		if err = lists.FirstError(err, extentErr); summary.Topic == "" && (summary.ConversationID == "" || extent.Messages > 0) {
			err = lists.FirstError(err, w.QueueSummary(summary.BlockID, summary.ConversationID, summary.CreatedAt))
		}
	}
	return err
}

// purge leaves nothing of what was removed in a Block's index. With relabelled, it is read from the vault again,
// since any of its items may carry a label that has changed.
func (w *Writer) purge(block memory.ID, relabelled bool) error {
	if relabelled || w.BlockByID(block) == nil {
		w.dropIndex(block)
		return nil
	}
	if _, touched := w.touched[block]; !touched {
		return nil
	}
	w.topicsChanged[block] = true
	w.afterCommit(block, func(held *blockindex.Block) { held.Index.Purge() })
	return nil
}

const maxMessageDays = 36_500

func CheckMessageDays(days int) error { return wire.InRange("number of days", days, 0, maxMessageDays) }

// expiring returns the messages that a Block would lose under a limit. One that the curator has yet to read gets a day for that.
func (s *Store) expiring(r *FullReader, c *access.Catalog, block memory.ID, days int) ([]schema.Placement, error) {
	if days == 0 {
		return nil, nil
	}
	return r.ExpiredMessages(block, days, s.CuratorMode(c) != settings.Off)
}

// LimitMessages sets a Block's limit, and applies it.
func (w *Writer) LimitMessages(b *memory.Block, days int) error {
	if err := CheckMessageDays(days); err != nil {
		return err
	}
	b.MessageDays = days
	expired, err := w.store.expiring(w.FullReader, w.Catalog, b.ID, days)
	if err != nil || len(expired) == 0 {
		return err
	}
	for _, p := range expired {
		w.reindex(b.ID, p.Message, nil)
	}
	w.erased = true
	return lists.FirstError(w.tx.ExpireMessages(expired), w.purge(b.ID, false))
}
