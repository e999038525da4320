package service

import (
	"fmt"
	"time"
)

// endpointSilence is how long an answer may take before the user is told. A server that loads its model takes about as long.
const endpointSilence = 30 * time.Second

// The states of the endpoint.
const (
	endpointUntested = "untested"
	endpointWorking  = "working"
	endpointUnfit    = "unfit"
	endpointFailing  = "failing"
)

// EndpointStatus says how the user's own endpoint fares.
type EndpointStatus struct {
	// State is untested until its self-test has ended, and unfit if it passed no part, which leaves its Blocks to the rules.
	State string `json:"state" enum:"untested,working,unfit,failing"`
	Model string `json:"model"`
	// Blocks are the names of those that it is to curate.
	Blocks   []string `json:"blocks"`
	SelfTest string   `json:"self_test,omitempty"`
	Problem  string   `json:"problem,omitempty"`
}

// endpointStatus returns nil if no Block uses the endpoint.
func (s *Service) endpointStatus(c *catalog) *EndpointStatus {
	remote := s.curation.remote
	status := &EndpointStatus{State: endpointUntested, Model: c.text(endpointModelSetting), Problem: remote.noted()}
	var choice modelChoice
	for _, block := range c.openBlocks() {
		if s.laneOf(c, block) == remote {
			status.Blocks, choice = append(status.Blocks, block.Name), s.modelFor(c, block.ID, s.opts.Clock())
		}
	}
	if len(status.Blocks) == 0 {
		return nil
	}
	if fit, tested := c.fitness(choice); tested {
		if status.State, status.SelfTest = endpointWorking, fit.String(); !fit.Any() {
			status.State = endpointUnfit
		}
	}
	if endpoint := s.curation.endpoint.Load(); endpoint != nil && endpoint.Silence() >= s.opts.EndpointSilence {
		status.Problem = fmt.Sprintf("Your endpoint has not answered for %s. Other Blocks do not wait for it.", endpoint.Silence().Round(time.Second))
	}
	if status.Problem != "" {
		status.State = endpointFailing
	}
	return status
}

// forgetEndpointKey keeps the key that was given for one address from being sent to another.
func (e *edit) forgetEndpointKey(address string) error {
	if was := e.text(endpointURLSetting); was == "" || was == address {
		return nil
	}
	return e.putSetting(endpointKeySetting.key, "")
}
