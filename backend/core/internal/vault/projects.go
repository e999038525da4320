package vault

import (
	"cmp"
	"database/sql"
	"os"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

func (tx *Queries) projects() (all []memory.Project, err error) {
	err = tx.query(func(rows *sql.Rows) error {
		var p memory.Project
		err := rows.Scan(&p.Label, field{target: &p.Aliases}, &p.Root, &p.Remote, field{target: &p.Marks}, field{target: &p.Folders})
		all = append(all, p)
		return err
	}, "SELECT label, aliases, root, remote, marks, folders FROM projects ORDER BY label")
	return all, err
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
	return forEach(all, func(p memory.Project) error {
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
	err = tx.query(func(rows *sql.Rows) error { return rows.Scan(field{target: &items}) },
		"SELECT items FROM briefings WHERE conversation = ?", conversation)
	return items, err
}

// PutBriefing replaces a conversation's, and drops those that have not been added to for long.
func (tx *Ledger) PutBriefing(conversation []byte, items []memory.ID) error {
	if err := tx.exec("DELETE FROM briefings WHERE time < ?", millis(tx.now.Add(-briefingsKept))); err != nil {
		return err
	}
	return tx.exec("INSERT OR REPLACE INTO briefings VALUES (?, ?, ?)", conversation, field{target: &items}, millis(tx.now))
}

// LastTurn reads one row, however long the conversation is.
func (tx *Queries) LastTurn(conversation memory.ID) (last schema.LastTurn, err error) {
	err = tx.query(func(rows *sql.Rows) error { return rows.Scan(&last.Position, field{target: &last.Time}, &last.Branch) },
		"SELECT position, time, branch FROM messages WHERE conversation_id = ? AND NOT forgotten ORDER BY position DESC, time DESC LIMIT 1",
		conversation)
	return last, err
}
