package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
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

// A HandoffRequest asks where the work in a project stands.
type HandoffRequest struct {
	// Project defaults to the one that the caller is working in, or else to whichever was worked in last.
	Project string `query:"project"`
	// Branch defaults to the one that is checked out.
	Branch string `query:"branch"`
	// Folder is where the owner is working.
	Folder string `query:"folder"`

	// coreOnly leaves out the handoff, and skipCore core. skipConversation is the key of one that needs no telling of itself.
	coreOnly, skipCore bool
	skipConversation   string
}

// HandedOff is the result of Handoff.
type HandedOff struct {
	// Handoff is missing if no work is known. Context is core and the handoff, as a model is given them.
	Handoff *recall.Handoff `json:"handoff,omitempty"`
	Context string          `json:"context"`
	Tokens  int             `json:"tokens"`

	sources []memory.ID
}

// Handoff gives a project's last work, from any tool. It waits for neither an index nor a model.
func (s *Service) Handoff(ctx context.Context, caller Caller, req HandoffRequest) (HandedOff, error) {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return HandedOff{}, err
	}
	blocks, err := v.readable()
	if err != nil {
		return HandedOff{}, err
	}
	v.workIn(req.Folder)
	h, built, err := s.handOff(ctx, v, blocks, req, recall.HandoffBudget, recall.NoCeiling)
	return HandedOff{h, built.Text, built.Tokens, built.Sources()}, err
}

// workIn gives the owner a place of work, which no rule confines.
func (v *view) workIn(folder string) {
	if v.caller.IsOwner() && folder != "" {
		v.caller.Folders, v.located = []string{folder}, nil
	}
}

func (s *Service) handOff(ctx context.Context, v *view, blocks []*memory.Block, req HandoffRequest, budget, ceiling int) (*recall.Handoff, recall.Context, error) {
	s.noteMoves(ctx, v)
	scope, err := v.projectScope(req.Project)
	if err != nil {
		return nil, recall.Context{}, err
	}
	if here := v.workingIn(); req.Branch == "" && len(here) == 1 && len(scope.Only) == 1 && scope.Only[0].Label == here[0].Project.Label {
		req.Branch = here[0].Branch()
	}
	if !req.coreOnly {
		waiting, stop := context.WithTimeout(ctx, followerWait)
		_ = s.awaitSources(waiting) // what has been read so far has to do
		stop()
	}
	var h *recall.Handoff
	var standing []*recall.Block
	err = s.lookWith(ctx, v, func(v *reader) (err error) {
		if standing, err = v.coreOf(blocks); err == nil && !req.coreOnly {
			h, err = v.lastWork(blocks, scope, req)
		}
		return err
	})
	if err != nil {
		return nil, recall.Context{}, err
	}
	if h != nil {
		// Named last, since the project may only just have been seen to move.
		h.Project = s.currentCatalog().projectName(h.Project)
	}
	filter := recall.Filter{Now: s.opts.Clock(), Client: v.caller.Client, Projects: scope}
	return h, recall.Build(recall.Request{
		Query: &recall.Query{Filter: filter}, Blocks: standing, Budget: budget, Ceiling: ceiling, Handoff: h, SkipStanding: req.skipCore,
	}), nil
}

// coreOf returns what is in every context of some Blocks, without their indexes.
func (v *reader) coreOf(blocks []*memory.Block) (found []*recall.Block, err error) {
	for _, b := range blocks {
		current, err := v.all.readStanding(b.ID)
		if err != nil {
			return nil, err
		}
		found = append(found, &recall.Block{ID: b.ID, Name: b.Name, Core: current.core, Summary: v.summaryOf(current)})
	}
	return found, nil
}

func (v *reader) lastWork(blocks []*memory.Block, scope recall.Projects, req HandoffRequest) (*recall.Handoff, error) {
	active, err := v.activeIn(blocks, func(c *memory.Conversation) bool {
		return c.Project != "" && scope.Accepts(c.Project) && (req.skipConversation == "" || c.Key != req.skipConversation)
	})
	if err != nil {
		return nil, err
	}
	var read [][]recall.Episode
	var project *memory.Project
	if len(scope.Only) == 0 {
		// No tool is told of what waits in the inbox, so it is not the last work unless there is no other.
		waits := func(c activity) bool { return v.blockByID(c.BlockID).IsInbox() }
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
		episodes, err := v.episodesOf(&c.Conversation, max(0, c.Position-handoffMessages))
		if err != nil {
			return nil, err
		}
		if recall.HandoffOf([][]recall.Episode{episodes}, "") != nil {
			read, project = append(read, episodes), cmp.Or(project, v.projectOf(c.Project))
		} else if passed++; passed == handoffPassed {
			break
		}
	}
	h := recall.HandoffOf(read, req.Branch)
	if h != nil {
		h.Project = project.Label
		h.Block = v.blockByID(findIn(active, func(c *activity) bool { return c.ID == h.Conversation }).BlockID).Name
	}
	return h, nil
}

// An activity is a conversation with where it last stood.
type activity struct {
	memory.Conversation
	schema.LastTurn
}

// activeIn returns some conversations of some Blocks, the latest to be active first.
func (v *reader) activeIn(blocks []*memory.Block, wanted func(*memory.Conversation) bool) (active []activity, err error) {
	for _, b := range blocks {
		all, err := v.all.Conversations(b.ID)
		if err != nil {
			return nil, err
		}
		for _, c := range slices.DeleteFunc(all, func(c memory.Conversation) bool { return !wanted(&c) }) {
			last, err := v.all.LastTurn(c.ID)
			if err != nil {
				return nil, err
			}
			if !last.Time.IsZero() {
				active = append(active, activity{c, last})
			}
		}
	}
	slices.SortStableFunc(active, func(a, b activity) int { return b.Time.Compare(a.Time) })
	return active, nil
}

// episodesOf returns a conversation from a position on, with only the words that the caller may see.
func (v *reader) episodesOf(c *memory.Conversation, from int) ([]recall.Episode, error) {
	messages, err := v.all.MessagesFrom(c.ID, from, -1)
	return recall.EpisodesOf(c, messages, func(m *memory.Message) bool {
		return !m.Forgotten && !m.WhollyWithheld() && v.seesMessage(m, c.BlockID)
	}), err
}

// recallHandoff answers "where did I leave off?". It returns nil if no work is known.
func (s *Service) recallHandoff(ctx context.Context, v *view, blocks []*memory.Block, req *RecallRequest, ceiling int) (*Recalled, error) {
	wanted := HandoffRequest{Project: req.Project, skipCore: req.SkipCore, skipConversation: req.SkipConversation}
	h, built, err := s.handOff(ctx, v, blocks, wanted, min(req.Budget, recall.HandoffBudget), ceiling)
	if err != nil || h == nil {
		return nil, err
	}
	found := &Recalled{Results: []Result{}, handoff: true}
	for _, b := range blocks {
		found.Blocks = append(found.Blocks, b.Name)
	}
	if slices.Contains(req.given, h.Request.ID) {
		return found, nil
	}
	found.hold(built)
	s.tellQuery(v, req, found.Blocks, built.Items)
	if req.ContextOnly {
		return found, nil
	}
	return found, s.lookWith(ctx, v, func(v *reader) error {
		for _, id := range built.Items[:min(len(built.Items), req.Limit)] {
			r, err := v.find(string(id), memory.Read)
			if err != nil {
				return err
			}
			if item := index.MessageItem(r.message, indexed(r.conversation)); item != nil {
				hit := &recall.Hit{Match: index.Match{Item: item}, Block: &recall.Block{Name: v.blockByID(r.block()).Name}}
				found.Results = append(found.Results, v.resultOf(hit, &built, req.Explain))
			}
		}
		return nil
	})
}
