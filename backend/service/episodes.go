package service

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/backend/memory"
	"cairn/backend/recall"
)

// A RepositoryInfo is a project in which something has been said.
type RepositoryInfo struct {
	// Label is what its items carry, and names it in other requests.
	Label  string `json:"label"`
	Name   string `json:"name"`
	Root   string `json:"root"`
	Remote string `json:"remote,omitempty"`
	// Missing says that Root is not on this machine.
	Missing       bool      `json:"missing,omitempty"`
	Blocks        []string  `json:"blocks"`
	Conversations int       `json:"conversations"`
	LastTime      time.Time `json:"last_time"`
}

// RepositoryList is the result of Repositories.
type RepositoryList struct {
	Repositories []RepositoryInfo `json:"repositories"`
}

// Repositories lists the projects that have conversations, the latest to be worked in first.
func (s *Service) Repositories(ctx context.Context, caller Caller, _ Nothing) (RepositoryList, error) {
	list := RepositoryList{Repositories: []RepositoryInfo{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		active, err := v.activeIn(v.attached, func(c *memory.Conversation) bool { return c.Project != "" })
		for _, c := range active {
			p := v.projectOf(c.Project)
			info := findIn(list.Repositories, func(info *RepositoryInfo) bool { return info.Label == p.Label })
			if info == nil {
				_, missing := os.Stat(p.Root)
				list.Repositories = append(list.Repositories, RepositoryInfo{
					Label: p.Label, Name: v.projectName(p.Label), Root: p.Root, Remote: p.Remote, Missing: missing != nil, LastTime: c.Time,
				})
				info = &list.Repositories[len(list.Repositories)-1]
			}
			if info.Conversations++; !slices.Contains(info.Blocks, v.blockByID(c.BlockID).Name) {
				info.Blocks = append(info.Blocks, v.blockByID(c.BlockID).Name)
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

// An EpisodesRequest selects a project's episodes, the latest first or, with Search, the best.
type EpisodesRequest struct {
	Project string `query:"project"`
	Search  string `query:"search"`
	Cursor  string `query:"cursor"`
}

// An EpisodeInfo is one request and the work that answered it.
type EpisodeInfo struct {
	// ID is that of its request. Message is the one to show first: that, or the one that a search found.
	ID           memory.ID `json:"id"`
	Message      memory.ID `json:"message"`
	Conversation memory.ID `json:"conversation"`
	Tool         string    `json:"tool"`
	Branch       string    `json:"branch,omitempty"`
	Time         time.Time `json:"time"`
	Request      string    `json:"request"`
	Reply        string    `json:"reply,omitempty"`
	// Match is the text that a search found, which Work says is steps.
	Match    string   `json:"match,omitempty"`
	Work     bool     `json:"work,omitempty"`
	Files    []string `json:"files"`
	Commits  []string `json:"commits"`
	Commands int      `json:"commands"`
	Failures int      `json:"failures"`
}

// An EpisodeList is one page of episodes.
type EpisodeList struct {
	Episodes []EpisodeInfo `json:"episodes"`
	Next     string        `json:"next,omitempty"`
}

// Episodes lists a project's. A page has whole conversations.
func (s *Service) Episodes(ctx context.Context, caller Caller, req EpisodesRequest) (EpisodeList, error) {
	if strings.TrimSpace(req.Search) != "" {
		return s.searchEpisodes(ctx, caller, req)
	}
	list := EpisodeList{Episodes: []EpisodeInfo{}}
	at, err := strconv.Atoi(cmp.Or(req.Cursor, "0"))
	if err != nil || at < 0 {
		return list, errBadCursor()
	}
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		scope, err := v.projectScope(req.Project)
		if err != nil {
			return err
		}
		active, err := v.activeIn(v.attached, func(c *memory.Conversation) bool { return c.Project != "" && scope.Accepts(c.Project) })
		if err != nil {
			return err
		}
		for ; at < len(active) && len(list.Episodes) < episodesPerPage; at++ {
			episodes, err := v.episodesOf(&active[at].Conversation, 0)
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

func (s *Service) searchEpisodes(ctx context.Context, caller Caller, req EpisodesRequest) (EpisodeList, error) {
	list := EpisodeList{Episodes: []EpisodeInfo{}}
	if err := caller.mustOwn(); err != nil {
		return list, err
	}
	found, err := s.Recall(ctx, caller, RecallRequest{
		Query: req.Search, Project: req.Project, Only: "messages", Limit: searchedEpisodes, Typing: true, Explain: true,
	})
	if err != nil {
		return list, err
	}
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		read := map[memory.ID][]recall.Episode{}
		for _, result := range found.Results {
			c, err := v.ConversationByID(result.ConversationID)
			if err == nil && c != nil && c.Project != "" && read[c.ID] == nil {
				read[c.ID], err = v.episodesOf(c, 0)
			}
			if err != nil {
				return err
			}
			e := findIn(read[result.ConversationID], func(e *recall.Episode) bool {
				return slices.ContainsFunc(e.Messages, func(m memory.Message) bool { return m.ID == result.ID })
			})
			if e != nil && !slices.ContainsFunc(list.Episodes, func(info EpisodeInfo) bool { return info.ID == e.Request().ID }) {
				info := describeEpisode(*e)
				info.Message, info.Work, info.Match = result.ID, result.Work, recall.ExcerptFor(result.Text, req.Search, episodeTokens)
				list.Episodes = append(list.Episodes, info)
			}
		}
		return nil
	})
	return list, err
}

func describeEpisode(e recall.Episode) EpisodeInfo {
	request := e.Request()
	info := EpisodeInfo{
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
