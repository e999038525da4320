package service

import (
	"context"

	"cairn/backend/memory"
)

// InboxProjects counts the conversations in the inbox by project, as a rule would name it.
type InboxProjects struct {
	Projects map[string]int `json:"projects"`
}

// InboxProjects reads no message, so it is far quicker than Inbox.
func (s *Service) InboxProjects(ctx context.Context, caller Caller, _ Nothing) (InboxProjects, error) {
	var waiting []memory.Conversation
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) (err error) {
		if inbox := named(v.reachable, memory.InboxBlock); inbox != nil {
			waiting, err = v.Conversations(inbox.ID)
		}
		return err
	})
	counts, projectOf := map[string]int{}, s.currentCatalog().projectRoots()
	for _, c := range waiting {
		if root := projectOf(c.Folder); root != "" {
			counts[root]++
		}
	}
	return InboxProjects{counts}, err
}

// projectRoots returns a function that gives a folder's project as a rule would name it. One of another system has none.
func (c *catalog) projectRoots() func(folder string) string {
	locate := c.locator()
	return func(folder string) string {
		if checkFolder(folder) != nil {
			return ""
		}
		return locate(folder).Root()
	}
}
