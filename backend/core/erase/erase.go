// Package erase destroys text for good: in the vault, its free pages and its copies.
package erase

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/internal/echoes"
	"cairn/backend/core/internal/vault"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// A Service erases for good, and finishes in the background what a crash or a missing disk has left.
type Service struct {
	*core.System
	vault   *vault.Vault
	erasing erasing
}

// New must come before the system starts, since it adds a worker.
func New(system *core.System, v *vault.Vault) *Service {
	s := &Service{System: system, vault: v, erasing: erasing{Worker: core.NewWorker()}}
	s.OnCommit(func(c core.Commit) {
		if c.Erased {
			s.erasing.Wake()
		}
	})
	s.InBackground(s.keepErasing)
	return s
}

const (
	// previewedItems is how many of each sort a preview shows.
	previewedItems = 20
	previewTokens  = 40
)

// PreviewErasure changes nothing.
func (s *Service) PreviewErasure(ctx context.Context, caller wire.Caller, req wire.EraseRequest) (preview wire.ErasurePreview, err error) {
	s.SaveAccessesFor(caller)
	embedder, err := s.ReadyToWeigh(ctx, caller)
	if err != nil {
		return preview, err
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		plan, err := s.planErasure(ctx, r, req, embedder)
		if err != nil {
			return err
		}
		preview = wire.ErasurePreview{
			Kind: plan.target.Kind, Phrases: plan.target.Phrases, Erased: plan.Counts, Items: []wire.ErasedItem{},
			OutOfReach: plan.OutOfReach, Beside: plan.Beside,
		}
		if preview.ForMembers, preview.LeftToMembers, err = plan.CountForMembers(); err != nil {
			return err
		}
		for i, ids := range []map[memory.ID]memory.ID{plan.Memories, plan.MemoriesCut, plan.Messages, plan.MessagesCut} {
			items, err := erasedItems(r, slices.Sorted(maps.Keys(ids)), req.Target)
			if err != nil {
				return err
			}
			for _, item := range items {
				item.Cut = i%2 == 1
				preview.Items = append(preview.Items, item)
			}
		}
		preview.Spared.Count = len(plan.StillIn)
		preview.Spared.Items, err = erasedItems(r, plan.StillIn, req.Target)
		return err
	})
	return preview, err
}

// An erasurePlan is the vault's, with the echoes that are forgotten instead of erased.
type erasurePlan struct {
	*vault.Plan
	wire.Beside
	target vault.Target
	likely []echoes.Found
}

func (s *Service) planErasure(
	ctx context.Context, r *core.FullReader, req wire.EraseRequest, embedder core.Embedder,
) (p erasurePlan, err error) {
	if p.target, err = aim(r, req); err != nil {
		return p, err
	}
	aim := &echoAim{FullReader: r, target: &p.target}
	for _, ref := range req.Also {
		record, err := r.Find(ref, memory.Read)
		if err != nil {
			return p, err
		}
		aim.also = append(aim.also, record.ID())
	}
	if err := s.aimAtEchoes(ctx, aim, embedder); err != nil {
		return p, err
	}
	if p.Plan, err = r.PlanErasure(p.target); err != nil {
		return p, err
	}
	for _, id := range aim.also {
		if !p.Takes(id) {
			return p, memory.Errorf(memory.Invalid, "%s is not among the echoes of what is being erased.", id.Short()).
				WithHint("Erase it by itself.")
		}
	}
	if p.likely, p.Echoes = aim.left(p.Plan); p.target.Kind == memory.OfPerson {
		p.NameParts, err = s.namePartsOf(ctx, r.View, p.target.Phrases, p.Plan)
	}
	return p, err
}

func erasedItems(r *core.FullReader, ids []memory.ID, query string) ([]wire.ErasedItem, error) {
	items := []wire.ErasedItem{}
	for _, id := range ids[:min(len(ids), previewedItems)] {
		found, err := r.LookUp(string(id))
		if err != nil {
			return nil, err
		}
		for _, record := range found {
			text := recall.ExcerptFor(record.VisibleText(), query, previewTokens)
			items = append(items, wire.ErasedItem{ID: id, Kind: record.Kind(), Block: r.BlockByID(record.Block()).Name, Text: text})
		}
	}
	return items, nil
}

// Erase removes something for good, with all that came from it, from the vault and from its snapshots and backups.
// Only the owner erases. Once the records are gone the rest follows, even if the caller leaves or the service dies.
func (s *Service) Erase(ctx context.Context, caller wire.Caller, req wire.EraseRequest) (done wire.ErasureDone, err error) {
	s.SaveAccessesFor(caller)
	embedder, err := s.ReadyToWeigh(ctx, caller)
	if err != nil {
		return done, err
	}
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		plan, err := s.planErasure(ctx, w.FullReader, req, embedder)
		if err != nil {
			return err
		}
		done.Beside = plan.Beside
		done.Spared.Count = len(plan.StillIn)
		if done.Spared.Items, err = erasedItems(w.FullReader, plan.StillIn, ""); err != nil {
			return err
		}
		for i := range done.Spared.Items {
			done.Spared.Items[i].Text = ""
		}
		if err := stopFollowingRuns(w, plan.target.Ingests); err != nil {
			return err
		}
		if done.Receipt, err = w.Erase(plan.Plan); err != nil {
			return err
		}
		return forgetLikely(w, plan.likely)
	})
	if err != nil {
		return wire.ErasureDone{}, err
	}
	if err := s.finishErasures(ctx); err != nil {
		done.Problem = err.Error()
	}
	done.Receipt, err = s.Erasure(ctx, caller, wire.Target{Ref: string(done.ID)})
	return done, err
}

func stopFollowingRuns(w *core.Writer, ids []memory.ID) error {
	runs, err := w.Ingests()
	for i := range runs {
		if slices.Contains(ids, runs[i].ID) {
			if err := w.StopFollowingRun(&runs[i]); err != nil {
				return err
			}
		}
	}
	return err
}

// Erasures lists the receipts, newest first.
func (s *Service) Erasures(ctx context.Context, caller wire.Caller, _ wire.Nothing) (list wire.ReceiptList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		list.Erasures, err = r.Receipts()
		return err
	})
	list.Erasures = lists.OrEmpty(list.Erasures)
	return list, err
}

func findReceipt(r *core.FullReader, ref string) (memory.Receipt, error) {
	all, err := r.Receipts()
	if found := lists.Find(all, func(receipt *memory.Receipt) bool {
		return string(receipt.ID) == wire.CleanRef(ref) || receipt.ID.Short() == wire.CleanRef(ref)
	}); found != nil {
		return *found, err
	}
	return memory.Receipt{}, lists.FirstError(err, memory.Errorf(memory.NotFound, "No erasure has that id.").
		WithHint("`cairn erasures` lists them."))
}

// Erasure returns one receipt.
func (s *Service) Erasure(ctx context.Context, caller wire.Caller, req wire.Target) (receipt memory.Receipt, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		receipt, err = findReceipt(r, req.Ref)
		return err
	})
	return receipt, err
}

// AllowAgain stops an erasure from keeping the same words and messages out of the vault. It brings nothing back.
func (s *Service) AllowAgain(ctx context.Context, caller wire.Caller, req wire.Target) (receipt memory.Receipt, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		if receipt, err = findReceipt(w.FullReader, req.Ref); err != nil {
			return err
		}
		w.NotUndoable("Allowed something erased to be stored again")
		return w.AllowAgain(&receipt)
	})
	return receipt, err
}

// FinishErasures tries again to reach the snapshots and backups that erasures are waiting for.
func (s *Service) FinishErasures(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.ReceiptList, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.ReceiptList{}, err
	}
	if err := s.finishErasures(ctx); err != nil {
		return wire.ReceiptList{}, err
	}
	return s.Erasures(ctx, caller, wire.Nothing{})
}
