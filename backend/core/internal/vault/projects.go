package vault

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"cairn/backend/lists"
	"cairn/backend/memory"
)

func (tx *Queries) projects() (all []memory.Project, err error) {
	return collect(tx, func(p *memory.Project) []any {
		return []any{&p.Label, field{target: &p.Aliases}, &p.Root, &p.Remote, field{target: &p.Marks}, field{target: &p.Folders}}
	}, "SELECT label, aliases, root, remote, marks, folders FROM projects ORDER BY label")
}

// PutProject adds or replaces a project.
func (tx *Tx) PutProject(p *memory.Project) error {
	return tx.exec("INSERT OR REPLACE INTO projects VALUES (?, ?, ?, ?, ?, ?)",
		p.Label, field{target: &p.Aliases}, p.Root, p.Remote, field{target: &p.Marks}, field{target: &p.Folders})
}

// removeUnusedProjects is for erasure: a project's path and remote say whom the user has worked for. One that
// has a rule stays, so that the rule can still follow it.
func (tx *Queries) removeUnusedProjects() error {
	all, err := tx.projects()
	if err != nil || len(all) == 0 {
		return err
	}
	labels, labelsErr := column[string](tx, "SELECT project FROM conversations UNION SELECT scope_project FROM versions")
	ruled, err := column[string](tx, "SELECT project FROM rules")
	if err := cmp.Or(labelsErr, err); err != nil {
		return err
	}
	hasRule := func(folder string) bool {
		return slices.ContainsFunc(ruled, func(path string) bool {
			rest, under := strings.CutPrefix(path, folder)
			return under && (rest == "" || os.IsPathSeparator(rest[0]))
		})
	}
	return lists.Each(all, func(p memory.Project) error {
		if slices.ContainsFunc(labels, p.Has) || hasRule(p.Root) || slices.ContainsFunc(p.Folders, hasRule) {
			return nil
		}
		return tx.exec("DELETE FROM projects WHERE label = ?", p.Label)
	})
}

// ConversationsWithoutProject returns those, in any Block, that have a folder and no project.
func (tx *Queries) ConversationsWithoutProject() ([]memory.Conversation, error) {
	return conversations.all(tx, "WHERE r.folder != '' AND r.project = '' ORDER BY r.rowid")
}

// briefingsKept is longer than clients keep a conversation open to resuming.
const briefingsKept = 60 * 24 * time.Hour

// Briefing returns the items that hooks have put into a conversation.
func (tx *Queries) Briefing(conversation []byte) (items []memory.ID, err error) {
	err = tx.queryRow("SELECT items FROM briefings WHERE conversation = ?", conversation).Scan(field{target: &items})
	return items, err
}

// PutBriefing replaces a conversation's, and drops those that have not been added to for long.
func (tx *Ledger) PutBriefing(conversation []byte, items []memory.ID) error {
	if err := tx.exec("DELETE FROM briefings WHERE time < ?", millis(tx.now.Add(-briefingsKept))); err != nil {
		return err
	}
	return tx.exec("INSERT OR REPLACE INTO briefings VALUES (?, ?, ?)", conversation, field{target: &items}, millis(tx.now))
}
