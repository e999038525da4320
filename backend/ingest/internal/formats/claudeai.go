package formats

import (
	"cmp"
	"path"
	"slices"

	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

// claudeAI reads the conversations, projects and memories of a Claude.ai export.
type claudeAI struct {
	*File
	tree    tree
	keys    keyer
	message object
}

func newClaudeAI(f *File) recordReader { return &claudeAI{File: f} }

func isClaudeMemories(o object) bool {
	return o.hasAny("conversations_memory", "project_memories", "memory_files")
}

func isClaudeProject(o object) bool {
	return o.has("uuid") && o.hasAny("prompt_template", "is_starter_project", "docs")
}

func (c *claudeAI) finish() {}

func (c *claudeAI) read(r *record) bool {
	switch {
	case r.has("chat_messages"):
		c.readChat(r)
	case isClaudeMemories(r.object):
		c.readMemories(r)
	case isClaudeProject(r.object):
		c.readProject(r)
	default:
		c.Problem(r.line(), "the conversation has no messages")
	}
	return true
}

func (c *claudeAI) readChat(r *record) {
	c.tree.reset()
	for item := range items(r.get("chat_messages")) {
		c.message.load(item)
		c.tree.add(node{c.message.str("uuid"), c.message.str("parent_message_uuid"), item})
	}
	nodes := c.currentBranch(r.str("current_leaf_message_uuid"))
	chat := Chat{Format: ClaudeAI, Key: r.str("uuid"), Title: r.str("name")}
	now := r.time("created_at")
	for _, n := range nodes {
		c.message.load(n.message)
		now = cmp.Or(c.message.time("created_at"), now)
		turn := memory.Turn{ID: n.id, Role: roleOf(c.message.str("sender")), Time: now}
		if turn.Text = blockText(c.message.get("content"), nil); turn.Text == "" {
			turn.Text = c.message.str("text")
		}
		if turn.Role == memory.Assistant {
			turn.Text = withoutElements(turn.Text, "antThinking", "antArtifact")
		}
		if turn.Role != "" {
			if chat.Key == "" {
				chat.Key = digest(turn.ID, stamp(now), turn.Text)
			}
			turn.Key = c.keys.shared(chat.Key, turn)
			c.Turn(chat, turn, r.line())
		}
	}
	c.rewindEdits(chat, nodes)
}

// currentBranch returns all messages if they do not show how they branch. An account's export names no leaf.
func (c *claudeAI) currentBranch(leaf string) []node {
	nodes := c.tree.nodes
	if !slices.ContainsFunc(nodes, func(n node) bool { return n.parent != "" }) {
		return nodes
	}
	unlinked := func(n node) bool {
		_, linked := c.tree.places[n.parent]
		return !linked && (n.parent != nodes[0].parent || memberOf(n.message, "sender").Str != "human")
	}
	if leaf == "" && !slices.ContainsFunc(nodes, unlinked) {
		leaf = c.tree.newestLeaf("created_at")
	}
	if branch := c.tree.branch(leaf); leaf != "" && len(branch) > 0 {
		return branch
	}
	return nodes
}

// rewindEdits takes back the messages that those of the branch replaced, which an earlier export had as current.
func (c *claudeAI) rewindEdits(chat Chat, branch []node) {
	if len(branch) == len(c.tree.nodes) {
		return
	}
	successors := map[string]node{}
	for _, n := range branch {
		successors[n.parent] = n
	}
	for _, n := range c.tree.nodes {
		if kept, found := successors[n.parent]; found && n.id != "" && n.id != kept.id {
			key := c.keys.shared(chat.Key, memory.Turn{ID: n.id})
			c.Rewind(chat, memory.Rewind{From: key, Before: timeOf(memberOf(kept.message, "created_at"))})
		}
	}
}

func (c *claudeAI) readMemories(r *record) {
	saved := memory.Note{Format: ClaudeAI, Author: memory.Assistant}
	splitNotes(c.File, saved, "", r.str("conversations_memory"))
	r.get("project_memories").ForEach(func(project, text gjson.Result) bool {
		note := saved
		note.Metadata = map[string]string{"project": project.Str}
		splitNotes(c.File, note, "", text.Str)
		return true
	})
	for item := range items(r.get("memory_files")) {
		file, note := objectOf(item), saved
		note.ID, note.ValidFrom = file.str("path"), file.time("updated_at")
		splitNotes(c.File, note, "", file.str("content"))
	}
}

func (c *claudeAI) readProject(r *record) {
	if r.get("is_starter_project").Bool() {
		c.LeftOut(r.line(), "the vendor's example project")
		return
	}
	note := memory.Note{
		Format: ClaudeAI, ID: r.str("uuid"), Author: memory.User, ValidFrom: r.time("created_at"),
		Metadata: map[string]string{"project": r.str("uuid")},
	}
	splitNotes(c.File, note, r.str("name"), r.str("description"))
	splitNotes(c.File, note, r.str("name"), r.str("prompt_template"))
	for item := range items(r.get("docs")) {
		document := objectOf(item)
		if kind := KindOf(document.str("filename")); kind == Code || kind == JSON || kind == Private {
			c.LeftOut(r.line(), "a project's file of code or data")
			continue
		}
		note.ID = document.str("uuid")
		splitNotes(c.File, note, path.Join(r.str("name"), document.str("filename")), document.str("content"))
	}
}
