package tray

import (
	"bytes"
	"testing"

	"cairn/backend/wire"
	"cairn/build/icons"
	"cairn/desktop/host"
)

func TestEachStateHasAnIconOfItsOwn(t *testing.T) {
	working := wire.CuratorStatus{State: wire.CuratorWorking}
	var drawn [][]byte
	for want, got := range map[icons.State]view{
		icons.Serving:  viewOf(wire.Status{}, nil),
		icons.Curating: viewOf(wire.Status{Curator: working}, nil),
		icons.Paused:   viewOf(wire.Status{Curator: working, CapturePaused: true}, nil),
		icons.Locked:   viewOf(wire.Status{Locked: true}, nil),
		icons.Stopped:  viewWithoutService(host.State{Phase: host.Stopped}),
	} {
		if got.icon != want {
			t.Errorf("%q has the icon %s, want %s", got.line, got.icon, want)
		}
		for _, file := range [][]byte{want.PNG(), want.Template(), want.ICO()} {
			for _, other := range drawn {
				if len(file) == 0 || bytes.Equal(file, other) {
					t.Errorf("an icon for %s is missing, or is another's", want)
				}
			}
			drawn = append(drawn, file)
		}
	}
}

func TestWindowIsRaisedForANewClientButNotForAFlood(t *testing.T) {
	raised := 0
	tray := New(nil, App{Show: func(string) { raised++ }})
	for _, step := range []struct {
		waiting []string
		want    int
	}{
		{[]string{"from before"}, 0},
		{[]string{"from before", "a"}, 1},
		{[]string{"from before", "a", "b"}, 1},
		{nil, 1},
		{[]string{"c"}, 2},
		{[]string{"c"}, 2},
	} {
		if tray.promptForNewClients(step.waiting); raised != step.want {
			t.Fatalf("with %q waiting the window has been raised %d times, want %d", step.waiting, raised, step.want)
		}
	}
}
