package history

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// InboxProjects reads no message, so it is far quicker than Inbox.
func (s *Service) InboxProjects(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.InboxProjects, error) {
	var waiting []memory.Conversation
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		if inbox := access.Named(r.Reachable, memory.InboxBlock); inbox != nil {
			waiting, err = r.Conversations(inbox.ID)
		}
		return err
	})
	counts, projectOf := map[string]int{}, projectRoots(s.Catalog())
	for _, c := range waiting {
		if root := projectOf(c.Folder); root != "" {
			counts[root]++
		}
	}
	return wire.InboxProjects{Projects: counts}, err
}

// projectRoots returns a function that gives a folder's project as a rule would name it. One of another system has none.
func projectRoots(c *access.Catalog) func(folder string) string {
	locate := c.Locator()
	return func(folder string) string {
		if checkFolder(folder) != nil {
			return ""
		}
		return locate(folder).Root()
	}
}
