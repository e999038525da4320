package service

import (
	"context"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

// InboxProjects counts the conversations in the inbox by project, as a rule would name it.
type InboxProjects struct {
	Projects map[string]int `json:"projects"`
}

// InboxProjects reads no message, so it is far quicker than Inbox.
func (s *Service) InboxProjects(ctx context.Context, caller Caller, _ Nothing) (InboxProjects, error) {
	var waiting []memory.Conversation
	err := s.lookAsOwner(ctx, caller, func(tx *vault.Tx, v *view) (err error) {
		if inbox := named(v.reachable, memory.InboxBlock); inbox != nil {
			waiting, err = tx.Conversations(inbox.ID)
		}
		return err
	})
	counts, projectOf := map[string]int{}, projectRoots()
	for _, c := range waiting {
		if root := projectOf(c.Folder); root != "" {
			counts[root]++
		}
	}
	return InboxProjects{counts}, err
}

// projectRoots returns a projectRoot that looks at each folder once. A folder of another system has no project.
func projectRoots() func(folder string) string {
	known := map[string]string{}
	return func(folder string) string {
		if _, ok := known[folder]; !ok {
			known[folder], _ = projectRoot(folder)
		}
		return known[folder]
	}
}
