package service

import (
	"context"
	"maps"
	"slices"
	"sync"

	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/vault"
)

// maxBriefed is more than the context of any model could still hold.
const maxBriefed = 2000

// A BriefRequest is what a client's hook knows: that a conversation starts, or what was typed into it.
type BriefRequest struct {
	// Conversation is its id in the client.
	Conversation string `json:"conversation,omitempty"`
	Start        bool   `json:"start,omitempty"`
	// Resumed says that a conversation which starts still has what it was given before. One that was compacted has not.
	Resumed bool   `json:"resumed,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
}

// A Briefing is what to add to a conversation, which for most prompts is nothing.
type Briefing struct {
	Context string `json:"context"`

	found    Recalled
	searched bool
}

// Brief gives a conversation that starts core and the handoff, and a prompt what is likely to help and has not been given yet.
func (s *Service) Brief(ctx context.Context, caller Caller, req BriefRequest) (Briefing, error) {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return Briefing{}, err
	}
	conversation := string(s.identity("briefing", v.caller.Client, req.Conversation))
	var given []memory.ID
	if req.Conversation != "" && (!req.Start || req.Resumed) {
		if given, err = s.briefed(ctx, conversation); err != nil {
			return Briefing{}, err
		}
	}
	var brief Briefing
	switch {
	case req.Start && len(given) == 0:
		brief.found.built, err = s.greet(ctx, v)
	case !req.Start && req.Prompt != "":
		brief.searched = true
		brief.found, err = s.Recall(ctx, caller, RecallRequest{
			Query: req.Prompt, Budget: v.number(hookBudgetSetting), ContextOnly: true, SkipCore: true, SkipConversation: req.Conversation,
			unasked: true, given: given,
		})
	}
	built := brief.found.built
	if err == nil && req.Conversation != "" && (req.Start || built.Text != "") {
		s.noteBriefed(conversation, append(given[max(0, len(given)-maxBriefed):], built.Given()...))
	}
	brief.Context = built.Text
	return brief, err
}

// greet hands off only in a project: elsewhere, the last work in some other one is nothing to the point.
func (s *Service) greet(ctx context.Context, v *view) (built recall.Context, err error) {
	blocks, err := v.readable()
	if err != nil {
		return built, err
	}
	_, built, err = s.handOff(ctx, v, blocks, HandoffRequest{coreOnly: len(v.workingIn()) == 0}, recall.HandoffBudget, recall.NoCeiling)
	return built, err
}

// briefings holds what hooks have given to each conversation until it is saved, with the records of reads.
type briefings struct {
	mu      sync.Mutex
	unsaved map[string][]memory.ID
}

// briefed returns what hooks have given to a conversation.
func (s *Service) briefed(ctx context.Context, conversation string) (items []memory.ID, err error) {
	b := &s.briefings
	b.mu.Lock()
	items, held := b.unsaved[conversation]
	b.mu.Unlock()
	if held {
		return slices.Clone(items), nil
	}
	err = s.vault.Read(ctx, func(tx *vault.Queries) error {
		items, err = tx.Briefing([]byte(conversation))
		return err
	})
	return items, err
}

// noteBriefed replaces that.
func (s *Service) noteBriefed(conversation string, items []memory.ID) {
	b := &s.briefings
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.unsaved == nil {
		b.unsaved = map[string][]memory.ID{}
	}
	b.unsaved[conversation] = items
}

func (b *briefings) save(v *vault.Vault) error {
	b.mu.Lock()
	batch := maps.Clone(b.unsaved)
	b.mu.Unlock()
	if len(batch) == 0 {
		return nil
	}
	err := v.Write(context.Background(), func(tx *vault.Tx) error {
		for conversation, items := range batch {
			if err := tx.PutBriefing([]byte(conversation), items); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		maps.DeleteFunc(b.unsaved, func(conversation string, items []memory.ID) bool { return slices.Equal(items, batch[conversation]) })
	}
	return err
}
