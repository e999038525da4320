package clients

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// noPorts stands in where the service runs inside another program.
type noPorts struct{}

func (noPorts) List() []wire.Port {
	return []wire.Port{{Name: wire.HTTPPort}, {Name: wire.OpenMemoryPort}}
}

func (noPorts) Set(string, bool, int) error {
	return memory.Errorf(memory.Unavailable, "The program that has the vault open serves no ports.").
		WithHint("Close it, and run `cairn serve`.")
}

func (noPorts) HangUp(string) {}

func (s *Service) ports() wire.Ports {
	if s.Ports == nil {
		return noPorts{}
	}
	return s.Ports
}

// ListPorts says which loopback ports are open.
func (s *Service) ListPorts(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.PortList, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.PortList{}, err
	}
	return wire.PortList{Ports: s.ports().List()}, nil
}

func (s *Service) port(name string) (wire.Port, error) {
	return wire.PortList{Ports: s.ports().List()}.Find(name)
}

// SetPort opens or closes a port. Closing or moving it ends its sessions.
func (s *Service) SetPort(ctx context.Context, caller wire.Caller, req wire.SetPortRequest) (wire.Port, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Port{}, err
	}
	port, err := s.setPort(req)
	if err != nil {
		return wire.Port{}, err
	}
	return port, s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.NotUndoable("Opened or closed the port", port.Name)
		return nil
	})
}

func (s *Service) setPort(req wire.SetPortRequest) (wire.Port, error) {
	port, err := s.port(req.Ref)
	lists.SetIfGiven(&port.Number, req.Number)
	if err := lists.FirstError(err, wire.InRange("port", port.Number, 0, 65535)); err != nil {
		return wire.Port{}, err
	}
	if err := s.ports().Set(port.Name, req.On, port.Number); err != nil {
		return wire.Port{}, err
	}
	s.AnnounceChange()
	return s.port(port.Name)
}

// PortWarnings says what keeps ports from opening.
func (s *Service) PortWarnings() (warnings []string) {
	for _, port := range s.ports().List() {
		if port.Problem != "" {
			warnings = append(warnings, port.Problem)
		}
	}
	return warnings
}
