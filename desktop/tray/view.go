package tray

import (
	"fmt"

	"cairn/backend/memory"
	"cairn/backend/wire"
	"cairn/build/icons"
	"cairn/desktop/host"
)

// A view is all that the icon and the menu show.
type view struct {
	icon icons.State
	line string
	// asking names who waits for approval, if anyone does.
	asking                        string
	serving, paused, busy, locked bool
	blocks                        []block
}

type block struct {
	id     memory.ID
	name   string
	active bool
}

func viewWithoutService(state host.State) view {
	switch {
	case state.Phase == host.Starting:
		return view{icon: icons.Stopped, line: "Starting…", busy: true}
	case state.Phase != host.Failed:
		return view{icon: icons.Stopped, line: "Not running"}
	default:
		return view{icon: icons.Stopped, line: "The vault cannot be opened"}
	}
}

func viewOf(status wire.Status, blocks []wire.BlockInfo) view {
	if status.Locked {
		return view{icon: icons.Locked, line: "The vault is locked", locked: true}
	}
	v := view{
		icon: icons.Serving, line: "Serving your AI tools", serving: true,
		paused: status.CapturePaused, busy: status.Curator.State == wire.CuratorWorking,
	}
	if v.paused {
		v.icon, v.line = icons.Paused, "Serving, with capture paused"
	} else if v.busy {
		v.icon, v.line = icons.Curating, "Serving, and curating"
	}
	switch waiting := status.WaitingClients; len(waiting) {
	case 0:
	case 1:
		v.asking = fmt.Sprintf("“%s” asks for access…", waiting[0])
	default:
		v.asking = fmt.Sprintf("“%s” and %d more ask for access…", waiting[0], len(waiting)-1)
	}
	for _, b := range blocks {
		if !b.IsInbox() {
			v.blocks = append(v.blocks, block{b.ID, b.Name, b.Active})
		}
	}
	return v
}
