package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/share"
)

const (
	defaultSyncEvery = 20 * time.Second
	// syncSettle lets a burst of changes go in one segment.
	syncSettle = 2 * time.Second
)

// sharing is what the service holds in RAM for its shared Blocks.
type sharing struct {
	states sync.Map // Block id to *shareState
	// arrivals counts what has been stored or removed, after which an id that clashed may be free.
	arrivals atomic.Int64
}

type shareState struct {
	// turn is held for an exchange, and guards passed and announces.
	turn      chan struct{}
	passed    map[share.ID]finding
	announces bool
	last      atomic.Pointer[SyncReport]
}

func (s *sharing) of(block memory.ID) *shareState {
	state, _ := s.states.LoadOrStore(block, &shareState{turn: make(chan struct{}, 1)})
	return state.(*shareState)
}

// A SyncReport says what one sync of a Block did.
type SyncReport struct {
	Block string    `json:"block"`
	Time  time.Time `json:"time"`
	// Sent counts records, and Received the memories and messages that changed here.
	Sent     int `json:"sent"`
	Received int `json:"received"`
	// LeftOut counts the records that were unfit, erased here or another Block's.
	LeftOut int `json:"left_out"`
	// These count segments that are not read: those of someone who may not write, those whose key has not come, and
	// those that are half-written or altered.
	Refused int `json:"refused"`
	Waiting int `json:"waiting"`
	Damaged int `json:"damaged"`
	// These count this device's segments: those that the carrier had lost or altered, and those deleted after a checkpoint.
	Repaired int           `json:"repaired"`
	Deleted  int           `json:"deleted"`
	Problem  *memory.Error `json:"problem,omitempty"`
}

// An exchange is one turn at a shared Block's carrier. A Block has one at a time.
type exchange struct {
	*share.Group
	s        *Service
	ctx      context.Context
	stored   schema.Share
	state    *shareState
	segments map[share.ID]*schema.ShareSegment
	carrier  share.Carrier
	listing  share.Listing
	report   SyncReport
}

func (x *exchange) read(look func(*fullReader) error) error { return x.s.inspect(x.ctx, look) }

// write is for the share's own tables, which no index or window shows.
func (x *exchange) write(change func(*ledger) error) error { return x.s.bookkeep(x.ctx, change) }

func (x *exchange) now() time.Time { return memory.StoredTime(x.s.opts.Clock()) }

func (s *Service) newExchange(ctx context.Context, block memory.ID) *exchange {
	return &exchange{s: s, ctx: ctx, stored: schema.Share{Block: block}, state: s.sharing.of(block), segments: map[share.ID]*schema.ShareSegment{}}
}

// exchanging runs use in the Block's turn.
func (s *Service) exchanging(ctx context.Context, block memory.ID, use func(*exchange) error) error {
	x := s.newExchange(ctx, block)
	select {
	case x.state.turn <- struct{}{}:
		defer func() { <-x.state.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := x.read(x.load); err != nil {
		return err
	}
	defer x.hangUp()
	return use(x)
}

func (x *exchange) load(tx *fullReader) error {
	stored, storedErr := tx.ShareOf(x.stored.Block)
	segments, err := tx.ShareSegments(x.stored.Block)
	if err := firstError(storedErr, err); err != nil || stored == nil {
		return firstError(err, errNotShared(x.blockName()))
	}
	var membership share.Membership
	if err := json.Unmarshal(stored.Membership, &membership); err != nil {
		return err
	}
	var entries [][]byte
	for i := range segments {
		if x.segments[share.ID(segments[i].ID)] = &segments[i]; segments[i].Entry != nil {
			entries = append(entries, segments[i].Entry)
		}
	}
	x.stored, x.Group = *stored, share.NewGroup(membership, x.s.opts.Clock, entries...)
	for _, segment := range x.segments {
		x.countSequence(segment)
	}
	return nil
}

func (x *exchange) countSequence(segment *schema.ShareSegment) {
	if segment.Author == string(x.Self) {
		x.Sequence = max(x.Sequence, int64(segment.Sequence))
	}
}

func (x *exchange) blockName() string {
	if block := x.s.currentCatalog().blockByID(x.stored.Block); block != nil {
		return block.Name
	}
	return x.stored.Block.Short()
}

func errNotShared(name string) error {
	return memory.Errorf(memory.NotFound, "The Block %q is not shared.", name).WithHint("Share it with `cairn share create %s --folder PATH`.", ShellWord(name))
}

func (x *exchange) hangUp() {
	if x.carrier != nil {
		_ = x.carrier.Close()
	}
}

// sync brings the roster up to date, reads what is new, and only then publishes: under the newest key, to today's members.
func (x *exchange) sync() error {
	x.report = SyncReport{Block: x.blockName(), Time: x.now()}
	err := x.exchangeAll()
	if err != nil {
		x.report.Problem = problemOf(err)
	}
	report, last := x.report, x.state.last.Load()
	if x.state.last.Store(&report); last == nil || report.Sent > 0 || (last.Problem == nil) != (err == nil) ||
		[3]int{last.Refused, last.Waiting, last.Damaged} != [3]int{report.Refused, report.Waiting, report.Damaged} {
		x.s.announceChange()
	}
	return err
}

func problemOf(err error) *memory.Error {
	if known, ok := errors.AsType[*memory.Error](err); ok {
		return known
	}
	return memory.Errorf(memory.Internal, "The sync failed: %w.", err).WithHint("Try again with `cairn share sync`.")
}

func (x *exchange) exchangeAll() (err error) {
	if x.carrier == nil {
		if x.carrier, err = share.Open(x.ctx, x.Place); err != nil {
			return err
		}
	}
	if x.listing, err = share.List(x.ctx, x.carrier, x.Share); err != nil {
		return err
	}
	if err := firstError(x.Pull(x.ctx, x.carrier, x.listing), x.saveRoster()); err != nil {
		return err
	}
	if x.Self != "" && !x.Active(x.Self) {
		return x.MustBelong()
	}
	// A Block that has just been joined is committed before the catalog has it, and would be taken for an erased one.
	x.s.awaitWrites()
	block := x.s.currentCatalog().blockByID(x.stored.Block)
	for _, step := range []struct {
		due bool
		run func() error
	}{
		{block != nil, x.retract},
		{x.Self != "", x.tendRoster},
		// What is erased from a Block that is put away must still reach its members.
		{block != nil && block.DeletedAt.IsZero() && block.ArchivedAt.IsZero(), x.receive},
		{x.Writes(), x.send},
		{block == nil, x.leave},
	} {
		if step.due && err == nil {
			err = step.run()
		}
	}
	return err
}

func (x *exchange) tendRoster() error {
	if err := x.Tend(x.heard); err != nil {
		return err
	}
	if err := x.pushRoster(); err != nil {
		return err
	}
	return firstError(
		each(x.SpentWelcomes(), func(id share.ID) error { return x.listing.Delete(x.ctx, x.carrier, x.Share, id) }),
		each(x.listing.Drafts(x.Self), func(name string) error { return x.carrier.Delete(x.ctx, x.Share, name) }),
	)
}

func (x *exchange) heard(author share.ID) (ids []share.ID) {
	for id, segment := range x.segments {
		if segment.Author == string(author) && segment.Entry == nil && x.Accepts(author, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// saveRoster stores the entries that are new. An entry is in the vault before it is on the carrier.
func (x *exchange) saveRoster() error {
	if !slices.ContainsFunc(x.Entries(), func(entry *share.Segment) bool { return x.segments[entry.ID] == nil }) {
		return nil
	}
	defer x.s.announceChange()
	return x.write(x.store)
}

func (x *exchange) store(tx *ledger) (err error) {
	x.stored.ID, x.stored.Role = string(x.Share), ""
	if me := x.Me(); x.Self == "" {
		x.stored.Role = string(share.Reader)
	} else if x.Active(x.Self) {
		x.stored.Name, x.stored.Role = me.Name, string(me.Role)
	}
	if x.stored.Membership, err = json.Marshal(x.Membership); err != nil {
		return err
	}
	return firstError(tx.PutShare(x.stored), each(x.Entries(), func(entry *share.Segment) error {
		if x.segments[entry.ID] != nil {
			return nil
		}
		return x.noteSegment(tx, entry, "", schema.SegmentRead)
	}))
}

// pushRoster puts on the carrier every entry that it lacks, whoever wrote it.
func (x *exchange) pushRoster() error {
	if err := x.saveRoster(); err != nil {
		return err
	}
	return each(x.Entries(), func(entry *share.Segment) error {
		if whole, err := x.onCarrier(x.segments[entry.ID]); err != nil || whole {
			return err
		}
		return x.Put(x.ctx, x.carrier, entry)
	})
}

// onCarrier reports whether the carrier has a whole copy of a segment. It reads one only if it has changed.
func (x *exchange) onCarrier(segment *schema.ShareSegment) (bool, error) {
	copies := x.listing[share.ID(segment.ID)]
	if findIn(copies, func(c *share.Copy) bool { return c.Stamp == segment.Stamp || c.Placeholder() }) != nil {
		return true, nil
	}
	_, stamp, err := share.Fetch(x.ctx, x.carrier, x.Share, copies)
	if share.Unusable(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	segment.Stamp = stamp
	return true, x.write(func(tx *ledger) error { return tx.PutShareSegment(*segment) })
}

func (x *exchange) noteSegment(tx *ledger, segment *share.Segment, circle string, state schema.SegmentState) error {
	noted := &schema.ShareSegment{
		Block: x.stored.Block, ID: string(segment.ID), Author: string(segment.Author), Circle: circle, State: state,
		Sequence: int(segment.Sequence), Size: len(segment.Bytes),
	}
	if segment.Kind == share.RosterEntry {
		noted.Entry = segment.Bytes
	}
	x.segments[segment.ID] = noted
	x.countSequence(noted)
	return tx.PutShareSegment(*noted)
}

func (x *exchange) noteReplaced(tx *ledger, ids []share.ID) error {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id share.ID) bool { return x.segments[id].Entry != nil })
	return each(ids, func(id share.ID) error {
		x.segments[id].State = schema.SegmentReplaced
		return tx.PutShareSegment(*x.segments[id])
	})
}

// SyncResult is the result of SyncShares.
type SyncResult struct {
	Blocks []SyncReport `json:"blocks"`
}

// A SyncRequest names the Block to sync, or leaves it to all that are shared.
type SyncRequest struct {
	Block string `json:"block,omitempty"`
}

// SyncShares exchanges changes now. One Block's problem is in its report, and does not hold up the others.
func (s *Service) SyncShares(ctx context.Context, caller Caller, req SyncRequest) (SyncResult, error) {
	var blocks []memory.ID
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		if req.Block != "" {
			block, err := v.required(req.Block, memory.Read)
			if err == nil {
				blocks = append(blocks, block.ID)
			}
			return err
		}
		shares, err := v.Shares()
		for _, stored := range shares {
			blocks = append(blocks, stored.Block)
		}
		return err
	})
	result := SyncResult{Blocks: []SyncReport{}}
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = s.exchanging(ctx, blocks[i], func(x *exchange) error {
			if err := x.sync(); err != nil && ctx.Err() == nil {
				s.opts.Log.Warn("cannot sync a shared Block", "block", blocks[i], "code", memory.CodeOf(err))
			}
			result.Blocks = append(result.Blocks, x.report)
			return ctx.Err()
		})
		if req.Block == "" && memory.CodeOf(err) == memory.NotFound {
			err = nil // it was left meanwhile
		}
	}
	return result, err
}

// keepSharing syncs soon after a change, and every so often for what others have done.
func (s *Service) keepSharing(ctx context.Context) {
	every := cmp.Or(s.opts.SyncEvery, defaultSyncEvery)
	for every > 0 && ctx.Err() == nil {
		_, changed := s.nextChange()
		began := time.Now()
		_, _ = s.SyncShares(ctx, Owner(), SyncRequest{}) // each Block's report has its problem
		// A carrier that is slow, or does not answer, is left alone for most of the time.
		rest := min(every*restFactor, max(min(syncSettle, every), 4*time.Since(began)))
		select {
		case <-ctx.Done():
		case <-time.After(every):
		case <-changed:
		}
		select {
		case <-ctx.Done():
		case <-time.After(rest):
		}
	}
}
