package formats

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/ingest/internal/loose"
	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// chatGPT reads the conversations of a ChatGPT export, and the memories that are scattered in them.
type chatGPT struct {
	*File
	tree                   tree
	keys                   keyer
	node, message, content object
}

// The export does not show whether the user has since deleted a saved memory.
const savedMemoryConfidence = 0.6

func newChatGPT(f *File) recordReader { return &chatGPT{File: f} }

func (c *chatGPT) finish() {}

func (c *chatGPT) read(r *record) bool {
	if r.get("is_do_not_remember").Bool() {
		c.LeftOut(r.line(), "you marked the chat as not to be remembered")
		return true
	}
	if !r.get("mapping").IsObject() {
		c.Problem(r.line(), "the conversation has no messages")
		return true
	}
	c.tree.reset()
	scan.Members(r.get("mapping"), func(id string, value gjson.Result) bool {
		c.node.load(value)
		c.tree.add(node{id, c.node.str("parent"), c.node.get("message")})
		return true
	})
	branch := c.tree.branch(r.str("current_node"))
	if len(branch) == 0 {
		branch = c.tree.branch(c.tree.newestLeaf("create_time"))
	}
	chat := Chat{Format: ChatGPT, Key: r.str("conversation_id", "id"), Title: r.str("title")}
	now := r.time("create_time", "update_time")
	for _, n := range branch {
		c.message.load(n.message)
		c.content.load(c.message.get("content"))
		now = cmp.Or(c.message.time("create_time"), now)
		turn := memory.Turn{ID: cmp.Or(c.message.str("id"), n.id), Role: roleOf(c.message.get("author").Get("role").Str), Time: now}
		if turn.Text = c.visibleText(turn, r.line()); turn.Text != "" {
			if chat.Key == "" {
				chat.Key = digest(turn.ID, stamp(now), turn.Text)
			}
			turn.Key = c.keys.shared(chat.Key, turn)
			c.Turn(chat, turn, r.line())
		}
	}
	return true
}

// visibleText returns what the current message showed in the chat. What it saved instead becomes notes.
func (c *chatGPT) visibleText(turn memory.Turn, line int) string {
	metadata := c.message.get("metadata")
	switch kind, recipient := c.content.str("content_type"), c.message.str("recipient"); {
	case kind == "user_editable_context" || kind == "text" && turn.Role == "":
		instructions := objectOf(metadata.Get("user_context_message_data"))
		c.save(memory.Note{Text: instructions.str("about_user_message"), Author: memory.User, Type: memory.Fact}, turn.Time, line)
		c.save(memory.Note{Text: instructions.str("about_model_message"), Author: memory.User, Type: memory.Preference}, turn.Time, line)
	case kind == "model_editable_context":
		c.saveSnapshot(c.content.str("model_set_context"), turn.Time, line)
	case turn.Role == memory.Assistant && (recipient == "bio" || recipient == "bio.update"):
		c.saveBio(cmp.Or(blockText(c.content.get("parts"), nil), c.content.str("text")), turn.Time, line)
	case turn.Role == "" || recipient != "" && recipient != "all" || kind != "text" && kind != "multimodal_text":
	case metadata.Get("is_visually_hidden_from_conversation").Bool():
	case turn.Role == memory.Assistant:
		return blockText(c.content.get("parts"), withoutCitations)
	default:
		return blockText(c.content.get("parts"), nil)
	}
	return ""
}

// save gives a note once, though every chat repeats it.
func (c *chatGPT) save(note memory.Note, at time.Time, line int) {
	if note.Text = strings.TrimSpace(note.Text); note.Text == "" || !c.remember(digest(ChatGPT, note.Text)) {
		return
	}
	if note.Format, note.ValidFrom = ChatGPT, at; note.Author == "" {
		note.Author, note.Confidence = memory.Assistant, savedMemoryConfidence
	}
	c.Note(note, line)
}

func (c *chatGPT) saveBio(text string, at time.Time, line int) {
	if command := parseJSON(text); command.IsObject() {
		for content := range items(command.Get("contents")) {
			if strings.Contains(command.Get("cmd").Raw, "add") {
				c.save(memory.Note{Text: content.Str}, at, line)
			}
		}
	} else if !opensWith(strings.ToLower(text), "forget ") {
		c.save(memory.Note{Text: text}, at, line)
	}
}

// saveSnapshot splits a list whose entries look like "3. [2025-02-01]. Has a dog."
func (c *chatGPT) saveSnapshot(snapshot string, at time.Time, line int) {
	var entry strings.Builder
	saved := at
	for text := range strings.Lines(snapshot) {
		if rest, numbered := strings.CutPrefix(strings.TrimLeft(text, "0123456789"), ". "); numbered {
			c.save(memory.Note{Text: entry.String()}, saved, line)
			entry.Reset()
			text, saved = rest, at
			if date, after, found := strings.Cut(rest, "]"); found && strings.HasPrefix(date, "[") && !loose.Time(date[1:]).IsZero() {
				text, saved = strings.TrimPrefix(after, "."), loose.Parse(date[1:]).Time
			}
		}
		entry.WriteString(text)
	}
	c.save(memory.Note{Text: entry.String()}, saved, line)
}

// withoutCitations removes the marks, in Unicode's private range, that the web app draws as links.
func withoutCitations(text string) string {
	text = replaceSpans(text, "【", "】", func(inside string) string {
		if strings.Contains(inside, "†") {
			return ""
		}
		return "【" + inside + "】"
	})
	const firstBytesOfMarks = "\xee\x88"
	if !strings.Contains(text, firstBytesOfMarks) {
		return text
	}
	text = replaceSpans(text, "\ue200", "\ue201", func(inside string) string {
		if entity, found := strings.CutPrefix(inside, "entity\ue202"); found {
			return parseJSON(entity).Get("1").Str
		}
		return ""
	})
	return strings.Map(func(r rune) rune {
		if r >= '\ue200' && r <= '\ue206' {
			return -1
		}
		return r
	}, text)
}
