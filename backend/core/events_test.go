package core_test

import (
	"testing"

	"cairn/backend/app/apptest"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/wire"
)

func TestASlowListenerIsToldHowMuchItMissed(t *testing.T) {
	r := apptest.New(t)
	sub := coretest.Must(r.Subscribe(t.Context(), wire.Owner()))(t)
	defer sub.Close()
	r.PublishBlanks(core.EventQueue + 3)
	if event := coretest.Must(sub.Next(t.Context()))(t); event.Missed != 3 {
		t.Errorf("missed %d, want 3", event.Missed)
	}
}
