package service

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/memory"
)

// eventQueue is how far a listener may fall behind before it misses events.
const eventQueue = 10_000

// An EventKind says what happened.
type EventKind string

// The kinds of event. A memory that is forgotten, erased or taken back with its ingest counts as deleted.
const (
	AddEvent    EventKind = "add"
	UpdateEvent EventKind = "update"
	DeleteEvent EventKind = "delete"
	QueryEvent  EventKind = "query"
)

// EventKinds lists every EventKind.
var EventKinds = []EventKind{AddEvent, UpdateEvent, DeleteEvent, QueryEvent}

// An Event tells of a committed change to a memory, or of a recall that was answered.
type Event struct {
	Kind   EventKind    `json:"event" enum:"add,update,delete,query"`
	Time   time.Time    `json:"time"`
	Actor  memory.Actor `json:"actor"`
	Blocks []string     `json:"blocks"`
	// ID is the memory's. Memory is its new state, and is left out once it is deleted or sealed.
	ID     memory.ID   `json:"id,omitempty"`
	Memory *MemoryInfo `json:"memory,omitempty"`
	// Results are the items that the context for Query showed.
	Query   string      `json:"query,omitempty"`
	Results []memory.ID `json:"results,omitempty"`
	// Missed counts the events that were dropped before this one, because the listener was too slow.
	Missed int `json:"missed,omitempty"`
}

// A happening is an Event before it is cut to what one listener may know.
type happening struct {
	Event
	// subject is nil for a query.
	subject *memory.Memory
}

type listener struct {
	queue  chan happening
	missed atomic.Int64
}

// An eventFeed never makes a write or a recall wait.
type eventFeed struct {
	mu        sync.Mutex
	listeners []*listener
	heard     atomic.Bool
}

func (f *eventFeed) join() *listener {
	f.mu.Lock()
	defer f.mu.Unlock()
	l := &listener{queue: make(chan happening, eventQueue)}
	f.listeners = append(f.listeners, l)
	f.heard.Store(true)
	return l
}

func (f *eventFeed) leave(l *listener) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners = slices.DeleteFunc(f.listeners, func(other *listener) bool { return other == l })
	f.heard.Store(len(f.listeners) > 0)
}

func (f *eventFeed) publish(happenings ...happening) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, l := range f.listeners {
		for _, h := range happenings {
			select {
			case l.queue <- h:
			default:
				l.missed.Add(1)
			}
		}
	}
}

// tell has listeners told of m once the edit commits.
func (e *edit) tell(kind EventKind, m *memory.Memory) {
	if e.service.events.heard.Load() {
		e.happenings = append(e.happenings, happening{Event{Kind: kind, Time: e.Now(), Actor: e.actor, ID: m.ID}, new(*m)})
	}
}

func eventOf(change memory.Change) EventKind {
	switch change {
	case memory.Added:
		return AddEvent
	case memory.Forgot:
		return DeleteEvent
	default:
		return UpdateEvent
	}
}

// tellQuery leaves out the window's searches at each key, and its previews.
func (s *Service) tellQuery(v *view, req *RecallRequest, blocks []string, shown []memory.ID) {
	if s.events.heard.Load() && !req.Typing && req.AsClient == "" {
		s.events.publish(happening{Event: Event{
			Kind: QueryEvent, Time: memory.StoredTime(s.opts.Clock()), Actor: v.caller.actor(), Blocks: blocks, Query: secretsOnly().text(req.Query), Results: shown,
		}})
	}
}

// A Subscription receives the events that its caller may know of. It is for one goroutine.
type Subscription struct {
	service  *Service
	caller   Caller
	listener *listener
}

// Subscribe starts collecting events. A client hears of the memories that it may read, and of its own queries.
func (s *Service) Subscribe(ctx context.Context, caller Caller) (*Subscription, error) {
	if _, err := s.admit(ctx, caller); err != nil {
		return nil, err
	}
	return s.listen(caller), nil
}

// listen is Subscribe for a caller who has been admitted.
func (s *Service) listen(caller Caller) *Subscription {
	return &Subscription{s, caller, s.events.join()}
}

// Close ends the subscription.
func (sub *Subscription) Close() { sub.service.events.leave(sub.listener) }

// Next waits for an event. It checks access for each, and fails once the caller has none or the service has closed.
func (sub *Subscription) Next(ctx context.Context) (Event, error) {
	for {
		select {
		case <-ctx.Done():
			return Event{}, ctx.Err()
		case <-sub.service.stopped:
			return Event{}, memory.Errorf(memory.Unavailable, "The vault was closed.").WithHint("Subscribe again once it is open.")
		case h := <-sub.listener.queue:
			event, known, err := sub.cut(ctx, h)
			if err != nil || known {
				event.Missed = int(sub.listener.missed.Swap(0))
				return event, err
			}
		}
	}
}

// cut goes by the memory as it is now too, since it may have been restricted, forgotten or erased while its event waited.
func (sub *Subscription) cut(ctx context.Context, h happening) (event Event, known bool, err error) {
	err = sub.service.look(ctx, sub.caller, func(v *reader) error {
		if h.subject == nil {
			event, known = h.Event, v.caller.IsOwner() || h.Actor == v.caller.actor()
			return nil
		}
		now, err := v.all.FindMemories(string(h.ID))
		if known = v.sees(h.subject) && (len(now) == 0 || v.sees(&now[0])); !known {
			return err
		}
		event, event.Blocks = h.Event, []string{v.blockByID(h.subject.BlockID).Name}
		if h.Kind != DeleteEvent && len(now) > 0 && now[0].State != memory.Forgotten && len(now[0].Sealed) == 0 {
			event.Memory = new(v.describe(*h.subject))
		}
		return err
	})
	return event, known, err
}

func (e *edit) tellOf(was, m *memory.Memory) {
	switch {
	case m.State == memory.Forgotten && was.ID == "":
	case was.ID == "":
		e.tell(AddEvent, m)
	default:
		e.tell(eventOf(m.Version.Change), m)
	}
}
