package hooks_test

import (
	"os"
	"testing"

	"cairn/backend/app"
	"cairn/backend/app/apptest"
	"cairn/backend/core/coretest"
	"cairn/backend/features/hooks"
	"cairn/backend/wire"
)

func TestARemovedHookLeavesNoRunner(t *testing.T) {
	r := apptest.New(t)
	s := app.Feature[*hooks.Service](r.App)
	program := []string{coretest.Must(os.Executable())(t)}
	id := apptest.Call(r, (*hooks.Service).AddHook, wire.HookRequest{Events: []wire.EventKind{wire.AddEvent}, Command: program}).ID
	before := s.Runners()
	apptest.Call(r, (*hooks.Service).RemoveHook, wire.Target{Ref: id})
	coretest.Equal(t, []int{before, s.Runners()}, 1, 0)
}
