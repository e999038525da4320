package service

import (
	"context"
	"strconv"

	"cairn/backend/memory"
)

// The names of the loopback ports.
const (
	HTTPPort       = "http"
	OpenMemoryPort = "openmemory"
)

// A Port is a loopback port that the user can turn on.
type Port struct {
	Name   string `json:"name" enum:"http,openmemory"`
	On     bool   `json:"on"`
	Number int    `json:"port"`
	URL    string `json:"url"`
	// Problem says why a port that is on is not open.
	Problem string `json:"problem,omitempty"`
}

// PortURL is the address of a loopback port.
func PortURL(number int) string { return "http://127.0.0.1:" + strconv.Itoa(number) }

// Ports are the loopback ports of the process that owns the vault. They belong to the machine and not to the vault,
// and stay open while it is locked.
type Ports interface {
	List() []Port
	// Set opens or closes a port, and remembers that. A number of 0 is any free one. A failure changes nothing.
	Set(name string, on bool, number int) error
	// HangUp ends the calls, sessions and streams of the token with this digest.
	HangUp(digest string)
}

// noPorts stands in where the service runs inside another program.
type noPorts struct{}

func (noPorts) List() []Port {
	return []Port{{Name: HTTPPort}, {Name: OpenMemoryPort}}
}

func (noPorts) Set(string, bool, int) error {
	return memory.Errorf(memory.Unavailable, "The program that has the vault open serves no ports.").WithHint("Close it, and run `cairn serve`.")
}

func (noPorts) HangUp(string) {}

func (s *Service) ports() Ports {
	if s.opts.Ports == nil {
		return noPorts{}
	}
	return s.opts.Ports
}

// PortList is the result of ListPorts.
type PortList struct {
	Ports []Port `json:"ports"`
}

// Find returns the port with this name.
func (l PortList) Find(name string) (Port, error) {
	if port := findIn(l.Ports, func(p *Port) bool { return p.Name == name }); port != nil {
		return *port, nil
	}
	return Port{}, oneOf("port", name, HTTPPort, OpenMemoryPort)
}

// ListPorts says which loopback ports are open.
func (s *Service) ListPorts(_ context.Context, caller Caller, _ Nothing) (PortList, error) {
	if err := caller.mustOwn(); err != nil {
		return PortList{}, err
	}
	return PortList{s.ports().List()}, nil
}

func (s *Service) port(name string) (Port, error) { return PortList{s.ports().List()}.Find(name) }

// A SetPortRequest turns the target port on or off.
type SetPortRequest struct {
	Target
	On bool `json:"on"`
	// Number moves the port. 0 takes any free one, and keeps it from then on.
	Number *int `json:"port,omitempty"`
}

// SetPort opens or closes a port. Closing or moving it ends its sessions.
func (s *Service) SetPort(_ context.Context, caller Caller, req SetPortRequest) (Port, error) {
	port, err := s.port(req.Ref)
	setIfGiven(&port.Number, req.Number)
	if err := firstError(caller.mustOwn(), err, inRange("port", port.Number, 0, 65535)); err != nil {
		return Port{}, err
	}
	if err := s.ports().Set(port.Name, req.On, port.Number); err != nil {
		return Port{}, err
	}
	s.announceChange()
	return s.port(port.Name)
}

func (s *Service) portWarnings() (warnings []string) {
	for _, port := range s.ports().List() {
		if port.Problem != "" {
			warnings = append(warnings, port.Problem)
		}
	}
	return warnings
}
