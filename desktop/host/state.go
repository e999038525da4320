package host

import "cairn/backend/api"

// A Phase says how the app stands to the vault.
type Phase string

// The phases.
const (
	Starting Phase = "starting"
	// Owning is using a service that the app started and will stop, and Attached is using one that was already running.
	Owning   Phase = "owning"
	Attached Phase = "attached"
	Stopped  Phase = "stopped"
	Failed   Phase = "failed"
)

// A State is what the window and the tray show of the service.
type State struct {
	Phase Phase `json:"phase"`
	// Failure is why the phase is Failed.
	Failure *api.Failure `json:"failure,omitempty"`
}

func failed(err error) State { return State{Phase: Failed, Failure: api.FailureOf(err)} }

// State returns the present state.
func (h *Host) State() State {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.state
}

func (h *Host) set(state State) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.setLocked(state)
}

func (h *Host) setLocked(state State) {
	if state != h.state {
		h.state = state
		h.changed(state)
	}
}
