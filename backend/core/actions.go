package core

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	// The vault keeps the latest actionsKept actions, while they hold no more than recordsKept records between them.
	actionsKept = 50
	recordsKept = 100_000
	// quotedTokens is how much of a text names it.
	quotedTokens = 16
)

// An Action is one thing that the owner did, with the work that Cairn then did by itself because of it.
// Its fields are guarded by the write lock.
type Action struct {
	id   memory.ID
	time time.Time
	// name has words, and the ids of records, which are quoted as they are when it is shown.
	name     []any
	undoable bool
	// steps are its transactions. It has none once it has outgrown the room for them.
	steps   []*vault.Journal
	records int
	tooBig  bool
	// jobs are those that it queued and that are not finished.
	jobs map[memory.JobKey]bool
	// ended says that it has been undone or dropped, so that nothing more is added to it.
	ended bool
}

type actionKey struct{}

// AsOneAction has the owner's writes under the context that it returns recorded as one action.
// undoID then gives that action's id, or "" if it changed nothing or cannot be undone.
func AsOneAction(ctx context.Context) (_ context.Context, undoID func() memory.ID) {
	call := &ownersCall{Action: Action{jobs: map[memory.JobKey]bool{}}}
	return context.WithValue(ctx, actionKey{}, call), func() memory.ID { return call.offered }
}

// An ownersCall is the source of an action. offered belongs to the call's own goroutine.
type ownersCall struct {
	Action
	offered memory.ID
}

// SourcesJob stands for the next reading of the followed histories.
var SourcesJob = memory.JobKey{Kind: "sources"}

// Continuing returns the context for a job. Its writes belong to the action that queued it, or else to none.
func (s *System) Continuing(ctx context.Context, job memory.JobKey) context.Context {
	s.writing.Lock()
	defer s.writing.Unlock()
	cause := s.causeOf(job)
	if job == SourcesJob {
		for _, a := range s.actions {
			delete(a.jobs, job)
		}
	}
	return context.WithValue(ctx, actionKey{}, cause)
}

// Unprompted returns the context for writes that come as the owner's, and that the user did not ask for.
func Unprompted(ctx context.Context) context.Context { return context.WithValue(ctx, actionKey{}, nil) }

func (s *Store) causeOf(job memory.JobKey) *Action {
	for _, a := range slices.Backward(s.actions) {
		if a.jobs[job] {
			return a
		}
	}
	return nil
}

// Undoable names the action that this write is part of, and offers it for Undo. The first name stands.
// A memory.ID among the words stands for the text of that memory, message, conversation or entity.
func (w *Writer) Undoable(words ...any) {
	if w.name == nil {
		w.name, w.undoable = words, true
	}
}

// NotUndoable names an action that Undo does not take back, and saves recording it.
func (w *Writer) NotUndoable(words ...any) {
	w.name, w.undoable = words, false
	w.tx.DropJournal()
}

// beginAction returns the action that a write belongs to, if any, and has its changes noted.
func (w *Writer) beginAction(ctx context.Context) (a *Action) {
	switch from := ctx.Value(actionKey{}).(type) {
	case *ownersCall:
		a = &from.Action
	case *Action:
		a = from
	}
	if a == nil || a.ended || !w.Caller.IsOwner() {
		return nil
	}
	if a.id == "" || a.undoable && !a.tooBig {
		w.tx.StartJournal(recordsKept - a.records)
	}
	return a
}

// record adds a committed write to its action. It needs the write lock.
func (s *Store) record(ctx context.Context, a *Action, w *Writer, step *vault.Journal) {
	if w.erased {
		// They hold the text that is being destroyed.
		s.dropActions(len(s.actions))
		w.name, w.undoable, step = []any{"Erased something for good"}, false, nil
		if _, prompted := ctx.Value(actionKey{}).(*ownersCall); !prompted {
			return
		}
	}
	if a == nil || a.ended || step != nil && step.Empty() || step == nil && w.name == nil {
		return
	}
	if a.id == "" {
		if w.name == nil && len(step.Changes) == 0 {
			return
		}
		a.id, a.time, a.name, a.undoable = w.began, w.Now(), w.name, w.undoable
		s.actions = append(s.actions, a)
	}
	if !a.undoable || step == nil {
		return
	}
	s.addStep(a, step)
	if call, prompted := ctx.Value(actionKey{}).(*ownersCall); prompted {
		if call.offered = a.id; a.tooBig {
			call.offered = ""
		}
	}
	records, kept := 0, 0
	for _, a := range slices.Backward(s.actions) {
		if records += a.records; records <= recordsKept && kept < actionsKept {
			kept++
		}
	}
	s.dropActions(len(s.actions) - kept)
}

func (s *Store) addStep(a *Action, step *vault.Journal) {
	if step.Overflowed {
		a.steps, a.records, a.jobs, a.tooBig = nil, 0, nil, true
		return
	}
	a.steps, a.records = append(a.steps, step), a.records+len(step.Changes)
	for _, job := range step.Finished {
		delete(a.jobs, job)
	}
	for _, job := range step.Queued {
		a.jobs[job] = true
	}
	if step.Reread {
		a.jobs[SourcesJob] = true
	}
	// What an earlier action left to do about a memory will now be done to this one's version of it.
	for id := range step.Heads {
		job := memory.JobKey{Kind: schema.ResolveJob, Subject: string(id)}
		if s.causeOf(job) != nil && !slices.Contains(step.Finished, job) {
			a.jobs[job] = true
		}
	}
}

// dropActions lets go of the oldest few.
func (s *Store) dropActions(count int) {
	for _, a := range s.actions[:count] {
		a.end()
	}
	s.actions = slices.Delete(s.actions, 0, count)
}

func (a *Action) end() { a.ended, a.steps, a.jobs = true, nil, nil }

func (r *FullReader) describeAction(a *Action) wire.ActionInfo {
	words := make([]string, len(a.name))
	for i, word := range a.name {
		if words[i] = fmt.Sprint(word); reflect.TypeOf(word) == reflect.TypeFor[memory.ID]() {
			words[i] = r.quote(memory.ID(words[i]))
		}
	}
	name := cmp.Or(strings.Join(words, " "), "Made another change")
	return wire.ActionInfo{ID: a.id, Time: a.time, Name: name, Undoable: a.undoable && !a.tooBig}
}

// quote names a record by what the owner is shown of it, or else by its id.
func (r *FullReader) quote(id memory.ID) string {
	var text string
	if found, _ := r.LookUp(string(id)); len(found) > 0 {
		text = found[0].VisibleText()
	} else if c, _ := r.ConversationByID(id); c != nil {
		title, _ := r.ShownTitle(id)
		text = cmp.Or(title, c.Key)
	} else if held, _ := r.HoldingOf(id); held.Kind == string(memory.EntityKind) {
		entities, _ := r.FindEntities(held.Within, string(id))
		for _, entity := range entities {
			text = entity.Name
		}
	}
	if text == "" || text == memory.SealedMark || text == memory.WithheldMark {
		return id.Short()
	}
	return "“" + strings.Join(strings.Fields(recall.Excerpt(text, nil, quotedTokens)), " ") + "”"
}

// Actions lists what the owner has done since the vault was opened, the latest first.
func (s *Store) Actions(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.ActionList, error) {
	list := wire.ActionList{Actions: []wire.ActionInfo{}}
	if err := caller.MustOwn(); err != nil {
		return list, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	err := s.inspect(ctx, func(r *FullReader) error {
		for _, a := range slices.Backward(s.actions) {
			list.Actions = append(list.Actions, r.describeAction(a))
		}
		return nil
	})
	return list, err
}
