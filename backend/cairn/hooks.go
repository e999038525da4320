package cairn

import (
	"context"
	"fmt"
	"slices"

	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/wire"
)

// On calls hook for each later event of these kinds, or of every kind if none is given, until ctx ends or the
// vault closes or locks. The calls come in order on a goroutine of their own, after the operation has committed,
// so a hook that is slow, fails or panics never fails it. A hook may call the vault.
func (v *Vault) On(ctx context.Context, hook func(Event) error, kinds ...EventKind) error {
	events, err := call(ctx, v.Session, func(s *app.App, ctx context.Context, owner wire.Caller, _ struct{}) (*core.Subscription, error) {
		return s.Subscribe(ctx, owner)
	}, struct{}{})
	if err != nil {
		return err
	}
	go func() {
		defer events.Close()
		for {
			event, err := events.Next(ctx)
			if err != nil {
				return
			}
			if len(kinds) == 0 || slices.Contains(kinds, event.Kind) {
				v.runHook(hook, event)
			}
		}
	}()
	return nil
}

// runHook logs only the type of a failure, whose message may quote the event.
func (v *Vault) runHook(hook func(Event) error, event Event) {
	defer func() {
		if cause := recover(); cause != nil {
			v.log.Error("a hook panicked", "event", event.Kind, "type", fmt.Sprintf("%T", cause))
		}
	}()
	if err := hook(event); err != nil {
		v.log.Warn("a hook failed", "event", event.Kind, "type", fmt.Sprintf("%T", err))
	}
}
