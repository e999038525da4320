package curation

import (
	"fmt"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// The states of the endpoint.
const (
	endpointUntested = "untested"
	endpointWorking  = "working"
	endpointUnfit    = "unfit"
	endpointFailing  = "failing"
)

// endpointStatus returns nil if no Block uses the endpoint.
func (s *Service) endpointStatus(c *access.Catalog) *wire.EndpointStatus {
	remote := s.curation.remote
	status := &wire.EndpointStatus{State: endpointUntested, Model: c.Value(settings.EndpointModel), Problem: remote.noted()}
	var choice modelhost.Choice
	for _, block := range c.OpenBlocks() {
		if s.laneOf(c, block) == remote {
			status.Blocks, choice = append(status.Blocks, block.Name), s.modelFor(c, block.ID, s.Clock())
		}
	}
	if len(status.Blocks) == 0 {
		return nil
	}
	if fit, tested := modelhost.Fitness(c, choice); tested {
		if status.State, status.SelfTest = endpointWorking, fit.String(); !fit.Any() {
			status.State = endpointUnfit
		}
	}
	if endpoint := s.curation.endpoint.Load(); endpoint != nil && endpoint.Silence() >= s.EndpointSilence {
		status.Problem = fmt.Sprintf("Your endpoint has not answered for %s. Other Blocks do not wait for it.", endpoint.Silence().Round(time.Second))
	}
	if status.Problem != "" {
		status.State = endpointFailing
	}
	return status
}
