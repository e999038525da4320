package service

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/vault"
)

const (
	// previewedItems is how many of each sort a preview shows.
	previewedItems = 20
	previewTokens  = 40
)

// An ErasedItem is a memory or a message that an erasure bears on.
type ErasedItem struct {
	ID    memory.ID   `json:"id"`
	Kind  memory.Kind `json:"kind" enum:"memory,message"`
	Block string      `json:"block"`
	// Text is an excerpt. It is only in a preview.
	Text string `json:"text,omitempty"`
	// Cut says that it stays, less some words.
	Cut bool `json:"cut,omitempty"`
}

// Spared is what has the same words as an erasure's target and stays: another memory, one in another Block, or a longer word.
type Spared struct {
	Count int          `json:"count"`
	Items []ErasedItem `json:"items"`
}

// Beside is what an erasure offers to take as well.
type Beside struct {
	Echoes ErasedEchoes `json:"echoes"`
	// NameParts is for a person. To erase one too, give it as an alias.
	NameParts []NamePart `json:"name_parts,omitempty"`
}

// An ErasurePreview says what Erase would do.
type ErasurePreview struct {
	Kind memory.ErasureKind `json:"kind" enum:"memory,message,conversation,source,block,person,phrase"`
	// Phrases are the names or phrases that are looked for.
	Phrases []string            `json:"phrases,omitempty"`
	Erased  memory.ErasedCounts `json:"erased"`
	// Items are the first few of what would go or be cut.
	Items      []ErasedItem      `json:"items"`
	Spared     Spared            `json:"spared"`
	OutOfReach memory.OutOfReach `json:"out_of_reach"`
	Beside
}

// PreviewErasure changes nothing.
func (s *Service) PreviewErasure(ctx context.Context, caller Caller, req EraseRequest) (preview ErasurePreview, err error) {
	s.saveAccessesFor(caller)
	embedder, err := s.readyToWeigh(ctx, caller)
	if err != nil {
		return preview, err
	}
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		plan, err := s.planErasure(ctx, v, req, embedder)
		if err != nil {
			return err
		}
		preview = ErasurePreview{
			Kind: plan.target.Kind, Phrases: plan.target.Phrases, Erased: plan.Counts, Items: []ErasedItem{},
			OutOfReach: plan.OutOfReach, Beside: plan.Beside,
		}
		for i, ids := range []map[memory.ID]memory.ID{plan.Memories, plan.MemoriesCut, plan.Messages, plan.MessagesCut} {
			items, err := v.erasedItems(slices.Sorted(maps.Keys(ids)), req.Target)
			if err != nil {
				return err
			}
			for _, item := range items {
				item.Cut = i%2 == 1
				preview.Items = append(preview.Items, item)
			}
		}
		preview.Spared.Count = len(plan.StillIn)
		preview.Spared.Items, err = v.erasedItems(plan.StillIn, req.Target)
		return err
	})
	return preview, err
}

// An erasurePlan is the vault's, with the echoes that are forgotten instead of erased.
type erasurePlan struct {
	*vault.Plan
	Beside
	target vault.Target
	likely []echoed
}

func (s *Service) planErasure(ctx context.Context, v *fullReader, req EraseRequest, embedder Embedder) (p erasurePlan, err error) {
	if p.target, err = v.aim(req); err != nil {
		return p, err
	}
	aim := &echoAim{fullReader: v, target: &p.target}
	for _, ref := range req.Also {
		r, err := v.find(ref, memory.Read)
		if err != nil {
			return p, err
		}
		aim.also = append(aim.also, r.id())
	}
	if err := s.aimAtEchoes(ctx, aim, embedder); err != nil {
		return p, err
	}
	if p.Plan, err = v.PlanErasure(p.target); err != nil {
		return p, err
	}
	for _, id := range aim.also {
		if !p.Takes(id) {
			return p, memory.Errorf(memory.Invalid, "%s is not among the echoes of what is being erased.", id.Short()).WithHint("Erase it by itself.")
		}
	}
	if p.likely, p.Echoes = aim.left(p.Plan); p.target.Kind == memory.OfPerson {
		p.NameParts, err = s.namePartsOf(ctx, v.view, p.target.Phrases, p.Plan)
	}
	return p, err
}

func (v *fullReader) erasedItems(ids []memory.ID, query string) ([]ErasedItem, error) {
	items := []ErasedItem{}
	for _, id := range ids[:min(len(ids), previewedItems)] {
		found, err := v.lookUp(string(id))
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			item := ErasedItem{ID: id, Kind: memory.MemoryKind, Block: v.blockByID(r.block()).Name}
			if r.memory != nil {
				item.Text = ownersText(r.memory)
			} else {
				item.Kind, item.Text = memory.MessageKind, r.message.VisibleText()
			}
			item.Text = recall.ExcerptFor(item.Text, query, previewTokens)
			items = append(items, item)
		}
	}
	return items, nil
}

// ErasureDone is the result of Erase.
type ErasureDone struct {
	memory.Receipt
	Spared Spared `json:"spared"`
	Beside
	// Problem says why free pages or copies have not been cleared yet. The service tries again by itself.
	Problem string `json:"problem,omitempty"`
}

// Erase removes something for good, with all that came from it, from the vault and from its snapshots and backups.
// Only the owner erases. Once the records are gone the rest follows, even if the caller leaves or the service dies.
func (s *Service) Erase(ctx context.Context, caller Caller, req EraseRequest) (done ErasureDone, err error) {
	s.saveAccessesFor(caller)
	embedder, err := s.readyToWeigh(ctx, caller)
	if err != nil {
		return done, err
	}
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		plan, err := s.planErasure(ctx, e.fullReader, req, embedder)
		if err != nil {
			return err
		}
		done.Beside = plan.Beside
		done.Spared.Count = len(plan.StillIn)
		if done.Spared.Items, err = e.erasedItems(plan.StillIn, ""); err != nil {
			return err
		}
		for i := range done.Spared.Items {
			done.Spared.Items[i].Text = ""
		}
		if err := e.stopFollowingRuns(plan.target.Ingests); err != nil {
			return err
		}
		if done.Receipt, err = e.erase(plan.Plan); err != nil {
			return err
		}
		return e.forgetLikely(plan.likely)
	})
	if err != nil {
		return ErasureDone{}, err
	}
	if err := s.finishErasures(ctx); err != nil {
		done.Problem = err.Error()
	}
	done.Receipt, err = s.Erasure(ctx, caller, Target{string(done.ID)})
	return done, err
}

func (e *edit) stopFollowingRuns(ids []memory.ID) error {
	runs, err := e.Ingests()
	for i := range runs {
		if slices.Contains(ids, runs[i].ID) {
			err = firstError(err, e.stopFollowingRun(&runs[i]))
		}
	}
	return err
}

// eraseForPeer erases those of a Block's memories that another member has erased. It leaves messages alone.
func (e *edit) eraseForPeer(block memory.ID, ids []memory.ID) error {
	bar, err := e.Barrier()
	target := vault.Target{Kind: memory.ForMember, Memories: map[memory.ID]memory.ID{}}
	for i := 0; i < len(ids) && err == nil; i++ {
		found, findErr := e.lookUp(string(ids[i]))
		erased, erasedErr := bar.Erased(ids[i])
		if err = firstError(findErr, erasedErr); !erased && (len(found) == 0 || found[0].memory != nil && found[0].block() == block) {
			target.Memories[ids[i]] = block
		}
	}
	if err != nil || len(target.Memories) == 0 {
		return err
	}
	plan, err := e.PlanErasure(target)
	if err == nil {
		_, err = e.erase(plan)
	}
	return err
}

// erase carries out a plan, and has what is in RAM follow. The worker does the rest, unless finishErasures is called first.
func (e *edit) erase(plan *vault.Plan) (memory.Receipt, error) {
	if err := e.tellErased(plan.Memories); err != nil {
		return memory.Receipt{}, err
	}
	before := e.Blocks
	receipt, err := e.tx.Erase(plan)
	if err != nil {
		return receipt, err
	}
	if err := e.reloadCatalog(); err != nil {
		return receipt, err
	}
	clear(e.service.watchlists)
	for _, gone := range []map[memory.ID]memory.ID{plan.Memories, plan.Messages} {
		for id, block := range gone {
			e.reindex(block, id, nil)
		}
	}
	err = firstError(e.reindexCut(plan), e.queueSummariesAgain(plan.Summaries))
	for _, b := range before {
		err = firstError(err, e.purge(b.ID, receipt.Erased.Other > 0))
	}
	e.erased = true
	return receipt, err
}

// tellErased tells listeners which memories go, and nothing of what they said.
func (e *edit) tellErased(memories map[memory.ID]memory.ID) error {
	if !e.service.events.heard.Load() {
		return nil
	}
	for id := range memories {
		found, err := e.FindMemories(string(id))
		if err != nil {
			return err
		}
		for _, m := range found {
			e.tellRemoval(&m)
		}
	}
	return nil
}

func (e *edit) reindexCut(plan *vault.Plan) (err error) {
	for _, cut := range []map[memory.ID]memory.ID{plan.MemoriesCut, plan.MessagesCut, plan.Resembling} {
		for id, block := range cut {
			err = firstError(err, e.withRecord(id, func(r record) error {
				if r.memory != nil {
					e.reindex(block, id, index.MemoryItem(r.memory))
				} else {
					e.reindex(block, id, index.MessageItem(r.message, indexed(r.conversation)))
				}
				return nil
			}))
		}
	}
	return err
}

func (e *edit) queueSummariesAgain(gone []memory.Summary) (err error) {
	for _, summary := range gone {
		if e.blockByID(summary.BlockID) == nil {
			continue
		}
		e.touch(summary.BlockID)
		extent, extentErr := e.Extent(summary.ConversationID)
		if err = firstError(err, extentErr); summary.Topic == "" && (summary.ConversationID == "" || extent.Messages > 0) {
			err = firstError(err, e.queueSummary(summary.BlockID, summary.ConversationID, summary.CreatedAt))
		}
	}
	return err
}

// purge leaves nothing of what was removed in a Block's shelf. With relabelled, it is read from the vault again,
// since any of its items may carry a label that has changed.
func (e *edit) purge(block memory.ID, relabelled bool) error {
	if relabelled || e.blockByID(block) == nil {
		e.dropIndex(block)
		return nil
	}
	if _, touched := e.touched[block]; !touched {
		return nil
	}
	e.topicsChanged[block] = true
	e.afterCommit(block, func(sh *shelf) { sh.index.Purge() })
	return nil
}

// ReceiptList is the result of Erasures.
type ReceiptList struct {
	Erasures []memory.Receipt `json:"erasures"`
}

// Erasures lists the receipts, newest first.
func (s *Service) Erasures(ctx context.Context, caller Caller, _ Nothing) (list ReceiptList, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		list.Erasures, err = v.Receipts()
		return err
	})
	list.Erasures = orEmpty(list.Erasures)
	return list, err
}

func findReceipt(tx *fullReader, ref string) (memory.Receipt, error) {
	all, err := tx.Receipts()
	if found := findIn(all, func(r *memory.Receipt) bool { return string(r.ID) == cleanRef(ref) || r.ID.Short() == cleanRef(ref) }); found != nil {
		return *found, err
	}
	return memory.Receipt{}, firstError(err, memory.Errorf(memory.NotFound, "No erasure has that id.").WithHint("`cairn erasures` lists them."))
}

// Erasure returns one receipt.
func (s *Service) Erasure(ctx context.Context, caller Caller, req Target) (receipt memory.Receipt, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		receipt, err = findReceipt(v, req.Ref)
		return err
	})
	return receipt, err
}

// AllowAgain stops an erasure from keeping the same words and messages out of the vault. It brings nothing back.
func (s *Service) AllowAgain(ctx context.Context, caller Caller, req Target) (receipt memory.Receipt, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		if receipt, err = findReceipt(e.fullReader, req.Ref); err != nil {
			return err
		}
		return e.AllowAgain(&receipt)
	})
	return receipt, err
}

// FinishErasures tries again to reach the snapshots and backups that erasures are waiting for.
func (s *Service) FinishErasures(ctx context.Context, caller Caller, _ Nothing) (ReceiptList, error) {
	if err := caller.mustOwn(); err != nil {
		return ReceiptList{}, err
	}
	if err := s.finishErasures(ctx); err != nil {
		return ReceiptList{}, err
	}
	return s.Erasures(ctx, caller, Nothing{})
}
