package search

import (
	"context"

	"cairn/backend/core/access"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// maxBriefed is more than the context of any model could still hold.
const maxBriefed = 2000

// Brief gives a conversation that starts core and the handoff, and a prompt what is likely to help and has not been given yet.
func (s *Service) Brief(ctx context.Context, caller wire.Caller, req wire.BriefRequest) (wire.Briefing, error) {
	v, err := s.Admit(ctx, caller)
	if err != nil {
		return wire.Briefing{}, err
	}
	conversation := string(s.Identity("briefing", v.Caller.Client, req.Conversation))
	var given []memory.ID
	if req.Conversation != "" && (!req.Start || req.Resumed) {
		if given, err = s.Briefed(ctx, conversation); err != nil {
			return wire.Briefing{}, err
		}
	}
	var brief wire.Briefing
	switch {
	case req.Start && len(given) == 0:
		brief.Found.Built, err = s.greet(ctx, v)
	case !req.Start && req.Prompt != "":
		brief.Searched = true
		brief.Found, err = s.Recall(ctx, caller, wire.RecallRequest{
			Query: req.Prompt, Budget: v.Number(settings.HookBudget), ContextOnly: true, SkipCore: true, SkipConversation: req.Conversation,
			Unasked: true, Given: given,
		})
	}
	built := brief.Found.Built
	if err == nil && req.Conversation != "" && (req.Start || built.Text != "") {
		s.NoteBriefed(conversation, append(given[max(0, len(given)-maxBriefed):], built.Given()...))
	}
	brief.Context = built.Text
	return brief, err
}

// greet hands off only in a project: elsewhere, the last work in some other one is nothing to the point.
func (s *Service) greet(ctx context.Context, v *access.View) (built recall.Context, err error) {
	blocks, err := v.ReadableBlocks()
	if err != nil {
		return built, err
	}
	_, built, err = s.handOff(ctx, v, blocks, wire.HandoffRequest{CoreOnly: len(v.WorkingIn()) == 0}, recall.HandoffBudget, recall.NoCeiling)
	return built, err
}
