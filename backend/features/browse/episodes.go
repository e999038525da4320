package browse

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// Repositories lists the projects that have conversations, the latest to be worked in first.
func (s *Service) Repositories(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.RepositoryList, error) {
	list := wire.RepositoryList{Repositories: []wire.RepositoryInfo{}}
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		active, err := r.ActiveIn(r.Attached, func(c *memory.Conversation) bool { return c.Project != "" })
		for _, c := range active {
			p := r.ProjectOf(c.Project)
			info := lists.Find(list.Repositories, func(info *wire.RepositoryInfo) bool { return info.Label == p.Label })
			if info == nil {
				_, missing := os.Stat(p.Root)
				list.Repositories = append(list.Repositories, wire.RepositoryInfo{
					Label: p.Label, Name: r.ProjectName(p.Label), Root: p.Root, Remote: p.Remote, Missing: missing != nil, LastTime: c.Time,
				})
				info = &list.Repositories[len(list.Repositories)-1]
			}
			if info.Conversations++; !slices.Contains(info.Blocks, r.BlockByID(c.BlockID).Name) {
				info.Blocks = append(info.Blocks, r.BlockByID(c.BlockID).Name)
			}
		}
		return err
	})
	return list, err
}

const (
	episodesPerPage = 50
	// searchedEpisodes is how many results of a search are looked up.
	searchedEpisodes = 60
	episodeTokens    = 60
)

// Episodes lists a project's. A page has whole conversations.
func (s *Service) Episodes(ctx context.Context, caller wire.Caller, req wire.EpisodesRequest) (wire.EpisodeList, error) {
	if strings.TrimSpace(req.Search) != "" {
		return s.searchEpisodes(ctx, caller, req)
	}
	list := wire.EpisodeList{Episodes: []wire.EpisodeInfo{}}
	at, err := strconv.Atoi(cmp.Or(req.Cursor, "0"))
	if err != nil || at < 0 {
		return list, wire.ErrBadCursor()
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		scope, err := r.ProjectScope(req.Project)
		if err != nil {
			return err
		}
		active, err := r.ActiveIn(r.Attached, func(c *memory.Conversation) bool { return c.Project != "" && scope.Accepts(c.Project) })
		if err != nil {
			return err
		}
		for ; at < len(active) && len(list.Episodes) < episodesPerPage; at++ {
			episodes, err := r.EpisodesOf(&active[at].Conversation, 0)
			if err != nil {
				return err
			}
			for _, e := range slices.Backward(episodes) {
				list.Episodes = append(list.Episodes, describeEpisode(e))
			}
		}
		if at < len(active) {
			list.Next = strconv.Itoa(at)
		}
		return nil
	})
	return list, err
}

func (s *Service) searchEpisodes(ctx context.Context, caller wire.Caller, req wire.EpisodesRequest) (wire.EpisodeList, error) {
	list := wire.EpisodeList{Episodes: []wire.EpisodeInfo{}}
	if err := caller.MustOwn(); err != nil {
		return list, err
	}
	found, err := s.searcher.Recall(ctx, caller, wire.RecallRequest{
		Query: req.Search, Project: req.Project, Only: "messages", Limit: searchedEpisodes, Typing: true, Explain: true,
	})
	if err != nil {
		return list, err
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		read := map[memory.ID][]recall.Episode{}
		for _, result := range found.Results {
			c, err := r.ConversationByID(result.ConversationID)
			if err == nil && c != nil && c.Project != "" && read[c.ID] == nil {
				read[c.ID], err = r.EpisodesOf(c, 0)
			}
			if err != nil {
				return err
			}
			e := lists.Find(read[result.ConversationID], func(e *recall.Episode) bool {
				return slices.ContainsFunc(e.Messages, func(m memory.Message) bool { return m.ID == result.ID })
			})
			if e != nil && !slices.ContainsFunc(list.Episodes, func(info wire.EpisodeInfo) bool { return info.ID == e.Request().ID }) {
				info := describeEpisode(*e)
				info.Message, info.Work, info.Match = result.ID, result.Work, recall.ExcerptFor(result.Text, req.Search, episodeTokens)
				list.Episodes = append(list.Episodes, info)
			}
		}
		return nil
	})
	return list, err
}

func describeEpisode(e recall.Episode) wire.EpisodeInfo {
	request := e.Request()
	info := wire.EpisodeInfo{
		ID: request.ID, Message: request.ID, Conversation: e.Conversation.ID, Tool: e.Conversation.Format, Branch: e.Branch(),
		Time: request.Time, Request: recall.Glance(request.Text, episodeTokens), Files: e.Files(), Commits: e.Commits(),
	}
	if reply := e.Reply(); reply != nil {
		info.Reply = recall.Glance(reply.Text, episodeTokens)
	}
	for _, step := range e.Steps() {
		if step.Verb.Runs() {
			info.Commands++
		}
		if step.Verb.Fails() {
			info.Failures++
		}
	}
	return info
}
