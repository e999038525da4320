package machine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cairn/backend/connect"
	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/project"
)

// surveyFor bounds the wait for the list of projects, however long the histories are.
const surveyFor = 8 * time.Second

type historyList struct {
	Histories []ingest.Source `json:"histories"`
	// Home is the user's folder, which the page shortens to ~.
	Home string `json:"home"`
}

func discover() (historyList, error) {
	env, err := connect.SystemEnv()
	if err != nil {
		return historyList{}, err
	}
	return historyList{append([]ingest.Source{}, ingest.Discover(ingest.Env(env))...), env.Home}, nil
}

func histories(*http.Request) (any, error) { return discover() }

// A foundProject is a project that a history has conversations of.
type foundProject struct {
	Project       string `json:"project"`
	Conversations int    `json:"conversations"`
	// Repository says that without a rule it goes to the Block for repositories.
	Repository bool `json:"repository"`
}

// A survey counts conversations by project and keeps nothing else, so that rules can be set before anything is stored.
type survey struct {
	// Projects has the busiest first.
	Projects []foundProject `json:"projects"`
	// Partial says that time ran out before the oldest files.
	Partial bool `json:"partial"`
	// Ages has the whole days since each conversation's last turn, by which the window says how long a model will take.
	Ages []int `json:"ages"`

	// spoken has the time of each conversation's last turn.
	spoken map[[2]string]time.Time
	// folders has the folder of each conversation.
	folders map[[2]string]string
	// onBranch has the folders that a transcript shows to have been in a repository.
	onBranch map[string]bool
}

func projects(r *http.Request) (any, error) {
	found, err := discover()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(r.Context(), surveyFor)
	defer stop()
	s := &survey{Projects: []foundProject{}, folders: map[[2]string]string{}, onBranch: map[string]bool{}}
	s.Ages, s.spoken = []int{}, map[[2]string]time.Time{}
	for _, file := range newestFirst(found.Histories) {
		// A file that cannot be read is reported once its history is followed.
		_, _ = ingest.Run(ctx, []string{file}, s, ingest.Options{})
		if s.Partial = errors.Is(ctx.Err(), context.DeadlineExceeded); ctx.Err() != nil {
			break
		}
	}
	s.count()
	return s, nil
}

func newestFirst(sources []ingest.Source) (files []string) {
	modified := map[string]time.Time{}
	for _, source := range sources {
		for _, file := range source.Inputs() {
			if info, err := os.Stat(file); err == nil {
				files, modified[file] = append(files, file), info.ModTime()
			}
		}
	}
	slices.SortFunc(files, func(a, b string) int { return modified[b].Compare(modified[a]) })
	return files
}

// Put implements ingest.Sink.
func (s *survey) Put(_ context.Context, batch memory.Batch) error {
	for _, t := range batch.Transcripts {
		for _, turn := range t.Turns {
			if key := [2]string{t.Format, t.Key}; turn.Time.After(s.spoken[key]) {
				s.spoken[key] = turn.Time
			}
		}
		if filepath.IsAbs(t.Folder) {
			s.folders[[2]string{t.Format, t.Key}] = t.Folder
			s.onBranch[t.Folder] = s.onBranch[t.Folder] || len(t.Turns) > 0 && t.Turns[0].Branch != ""
		}
	}
	return nil
}

func (s *survey) count() {
	for _, last := range s.spoken {
		s.Ages = append(s.Ages, int(time.Since(last).Hours()/24))
	}
	byFolder, byProject := map[string]int{}, map[string]foundProject{}
	for _, folder := range s.folders {
		byFolder[folder]++
	}
	for folder, conversations := range byFolder {
		at := project.Locate(folder, nil)
		found := byProject[at.Root()]
		repository := found.Repository || at.InRepository() || at.Project != nil && s.onBranch[folder]
		byProject[at.Root()] = foundProject{at.Root(), found.Conversations + conversations, repository}
	}
	s.Projects = slices.AppendSeq(s.Projects, maps.Values(byProject))
	slices.SortFunc(s.Projects, func(a, b foundProject) int {
		return cmp.Or(b.Conversations-a.Conversations, cmp.Compare(a.Project, b.Project))
	})
}
