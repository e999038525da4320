package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const (
	// A handoff reads this many of a project's latest conversations, and as many again that ended on its branch.
	handoffConversations = 6
	// handoffPassed is how many conversations of small talk it looks past.
	handoffPassed = 50
	// handoffMessages is how much of the end of each it reads.
	handoffMessages = 1000
	// followerWait is how long a handoff waits for what a followed source has not yet brought in.
	followerWait = time.Second
)

// Handoff gives a project's last work, from any tool. It waits for neither an index nor a model.
func (s *Service) Handoff(ctx context.Context, caller wire.Caller, req wire.HandoffRequest) (wire.HandedOff, error) {
	v, err := s.Admit(ctx, caller)
	if err != nil {
		return wire.HandedOff{}, err
	}
	blocks, err := v.ReadableBlocks()
	if err != nil {
		return wire.HandedOff{}, err
	}
	v.WorkIn(req.Folder)
	h, built, err := s.handOff(ctx, v, blocks, req, recall.HandoffBudget, recall.NoCeiling)
	return wire.HandedOff{Handoff: h, Context: built.Text, Tokens: built.Tokens, Sources: built.Sources()}, err
}

func (s *Service) handOff(
	ctx context.Context, v *access.View, blocks []*memory.Block, req wire.HandoffRequest, budget, ceiling int,
) (*recall.Handoff, recall.Context, error) {
	s.NoteMoves(ctx, v)
	scope, err := v.ProjectScope(req.Project)
	if err != nil {
		return nil, recall.Context{}, err
	}
	if here := v.WorkingIn(); req.Branch == "" && len(here) == 1 && len(scope.Only) == 1 && scope.Only[0].Label == here[0].Project.Label {
		req.Branch = here[0].Branch()
	}
	if !req.CoreOnly {
		waiting, stop := context.WithTimeout(ctx, followerWait)
		_ = s.sources.AwaitSources(waiting) // what has been read so far has to do
		stop()
	}
	var h *recall.Handoff
	var cores []*recall.Block
	err = s.ReadWith(ctx, v, func(r *core.Reader) (err error) {
		if cores, err = r.CoreOf(blocks); err == nil && !req.CoreOnly {
			h, err = lastWork(r, blocks, scope, req)
		}
		return err
	})
	if err != nil {
		return nil, recall.Context{}, err
	}
	if h != nil {
		// Named last, since the project may only just have been seen to move.
		h.Project = s.Catalog().ProjectName(h.Project)
	}
	filter := recall.Filter{Now: s.Clock(), Client: v.Caller.Client, Projects: scope}
	return h, recall.Build(recall.Request{
		Query: &recall.Query{Filter: filter}, Blocks: cores, Budget: budget, Ceiling: ceiling, Handoff: h, SkipStanding: req.SkipCore,
	}), nil
}

func lastWork(r *core.Reader, blocks []*memory.Block, scope recall.Projects, req wire.HandoffRequest) (*recall.Handoff, error) {
	active, err := r.ActiveIn(blocks, func(c *memory.Conversation) bool {
		return c.Project != "" && scope.Accepts(c.Project) && (req.SkipConversation == "" || c.Key != req.SkipConversation)
	})
	if err != nil {
		return nil, err
	}
	var read [][]recall.Episode
	var project *memory.Project
	if len(scope.Only) == 0 {
		// No tool is told of what waits in the inbox, so it is not the last work unless there is no other.
		waits := func(c core.Activity) bool { return r.BlockByID(c.BlockID).IsInbox() }
		if sorted := slices.DeleteFunc(slices.Clone(active), waits); len(sorted) > 0 {
			active = sorted
		}
	}
	onBranch, passed := 0, 0
	for _, c := range active {
		if project != nil && !project.Has(c.Project) {
			continue
		}
		if len(read) >= handoffConversations {
			if c.Branch != req.Branch || onBranch == handoffConversations {
				continue
			}
			onBranch++
		}
		episodes, err := r.EpisodesOf(&c.Conversation, max(0, c.Position-handoffMessages))
		if err != nil {
			return nil, err
		}
		if recall.HandoffOf([][]recall.Episode{episodes}, "") != nil {
			read, project = append(read, episodes), cmp.Or(project, r.ProjectOf(c.Project))
		} else if passed++; passed == handoffPassed {
			break
		}
	}
	h := recall.HandoffOf(read, req.Branch)
	if h != nil {
		h.Project = project.Label
		h.Block = r.BlockByID(lists.Find(active, func(c *core.Activity) bool { return c.ID == h.Conversation }).BlockID).Name
	}
	return h, nil
}

// recallHandoff answers "where did I leave off?". It returns nil if no work is known.
func (s *Service) recallHandoff(
	ctx context.Context, v *access.View, blocks []*memory.Block, req *wire.RecallRequest, ceiling int,
) (*wire.Recalled, error) {
	wanted := wire.HandoffRequest{Project: req.Project, SkipCore: req.SkipCore, SkipConversation: req.SkipConversation}
	h, built, err := s.handOff(ctx, v, blocks, wanted, min(req.Budget, recall.HandoffBudget), ceiling)
	if err != nil || h == nil {
		return nil, err
	}
	found := &wire.Recalled{Results: []wire.Result{}, Handoff: true}
	for _, b := range blocks {
		found.Blocks = append(found.Blocks, b.Name)
	}
	if slices.Contains(req.Given, h.Request.ID) {
		return found, nil
	}
	setContext(found, built)
	s.TellQuery(v, req, found.Blocks, built.Items)
	if req.ContextOnly {
		return found, nil
	}
	return found, s.ReadWith(ctx, v, func(r *core.Reader) error {
		for _, id := range built.Items[:min(len(built.Items), req.Limit)] {
			record, err := r.Find(string(id), memory.Read)
			if err != nil {
				return err
			}
			if item := index.MessageItem(record.Message, index.ConversationOf(record.Conversation)); item != nil {
				hit := &recall.Hit{Match: index.Match{Item: item}, Block: &recall.Block{Name: r.BlockByID(record.Block()).Name}}
				found.Results = append(found.Results, resultOf(r.View, hit, &built, req.Explain))
			}
		}
		return nil
	})
}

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
	req := wire.HandoffRequest{CoreOnly: len(v.WorkingIn()) == 0}
	_, built, err = s.handOff(ctx, v, blocks, req, recall.HandoffBudget, recall.NoCeiling)
	return built, err
}
