package formats

import (
	"cmp"
	"time"

	"github.com/google/uuid"
)

// A codexCopy is the history that a fork begins with, written all at once under the fork's date. Its turns are given
// to the parent's conversation under the parent's keys, so they add something only if the parent's file is gone.
type codexCopy struct {
	// Of is the parent's thread, until the copy ends.
	Of     string `json:"of,omitempty"`
	Folder string `json:"folder,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Unsure leaves out the turns that have no id. In a fork of a fork their keys cannot be known.
	// After a rollback their times cannot, and the parent's own file would take them back too.
	Unsure bool `json:"unsure,omitempty"`
	// Forked is when this thread began, and Written when the last record of the copy was.
	Forked  time.Time `json:"forked,omitzero"`
	Written time.Time `json:"written,omitzero"`
	// Clock is the earliest that the last turn can have been said.
	Clock time.Time `json:"clock,omitzero"`
}

// copyPause is longer than writing a record takes, and shorter than typing a prompt.
const copyPause = time.Second

// readLaterMeta takes a session_meta that is not the file's first.
func (c *codex) readLaterMeta(r *record, thread string) {
	switch parent := &c.kept.Copy; {
	case thread == c.kept.Thread:
		c.endCopy()
	case thread == "" || thread == parent.Of:
	case parent.Of != "":
		parent.Unsure = true
		parent.Clock = cmp.Or(c.payload.time("timestamp"), parent.Clock)
	case !c.kept.HasTurns && len(c.kept.Prompts)+len(c.held) == 0:
		parent.Of, parent.Folder = thread, cmp.Or(c.payload.str("cwd"), c.kept.Folder)
		parent.Branch, parent.Written = c.payload.get("git").Get("branch").Str, r.time("timestamp")
		parent.Forked = cmp.Or(parent.Forked, parent.Written)
		parent.Clock = cmp.Or(c.payload.time("timestamp"), timeOfID(thread), parent.Written)
	}
}

// followCopy ends the copy at the first record that was written later, or whose turn began after the fork.
func (c *codex) followCopy(r *record) {
	parent := &c.kept.Copy
	if parent.Of == "" {
		return
	}
	written, began := r.time("timestamp"), timeOfID(c.payload.str("turn_id"))
	if !began.Before(parent.Forked) || written.After(parent.Forked) && written.Sub(parent.Written) > copyPause {
		c.endCopy()
		return
	}
	parent.Written, parent.Clock = later(parent.Written, written), later(parent.Clock, began)
}

func (c *codex) endCopy() {
	if c.kept.Copy.Of != "" {
		c.leaveRunning()
		c.flush()
		// What a fork rolls back of its copy still holds in the parent.
		c.kept.Copy, c.kept.Prompts = codexCopy{}, make([]string, len(c.kept.Prompts))
	}
}

// tick returns the time of the next turn, given that of its record. Each is after the last, so that a rollback can tell them apart.
func (c *codexCopy) tick(written time.Time) time.Time {
	if c.Clock = c.Clock.Add(time.Millisecond); written.Before(c.Forked) {
		// Some forks keep the parent's times.
		c.Clock = later(c.Clock, written)
	}
	return c.Clock
}

// timeOfID returns when a version 7 UUID was made, and zero for any other id.
func timeOfID(id string) time.Time {
	parsed, err := uuid.Parse(id)
	if err != nil || parsed.Version() != 7 {
		return time.Time{}
	}
	return time.Unix(parsed.Time().UnixTime()).UTC()
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
