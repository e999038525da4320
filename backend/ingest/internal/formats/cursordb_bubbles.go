package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

// A bubble is a piece of a Cursor chat: words, a tool call, or both.
type bubble struct {
	memory.Turn
	deed
	// unfinished is set while its call has no result.
	unfinished bool
}

// readBubbles reads a chat's bubbles, or with split the headers that name them. One of them may give the chat its folder.
func (c *cursorDB) readBubbles(chat *Chat, list gjson.Result, split bool) (bubbles []bubble) {
	var tools cursorTools
	var members object
	for entry := range items(list) {
		id, kind := cmp.Or(scalar(entry.Get("bubbleId")), scalar(entry.Get("id"))), scalar(entry.Get("type"))
		if split {
			entry = c.value(chatTable, "bubbleId:"+chat.Key+":"+id)
		}
		members.load(entry)
		chat.Folder = cmp.Or(chat.Folder, strings.Clone(members.str("workspaceProjectDir")))
		b := bubble{Turn: memory.Turn{ID: id, Role: bubbleRole(cmp.Or(members.str("type"), kind)), Time: bubbleTime(members)}}
		if text := bubbleText(members); b.Role != "" && !blank(text) {
			b.Text = strings.Clone(text)
		}
		b.deed, b.unfinished = tools.read(objectOf(members.get("toolFormerData")))
		bubbles = append(bubbles, b)
	}
	return bubbles
}

// play gives a chat's turns. The assistant's words between two prompts make one turn, which follows the work that it tells of.
func (c *cursorDB) play(chat Chat, started time.Time, bubbles []bubble) {
	work := workLog{give: func(turn memory.Turn, _ int) {
		c.hasChats, turn.Time = true, cmp.Or(turn.Time, started)
		c.Turn(chat, turn, 0)
	}}
	var reply memory.Turn
	var texts []string
	giveReply := func() {
		reply.Text, texts = strings.Join(texts, paragraphBreak), nil
		work.say(reply, 0)
	}
	for i, b := range bubbles[:settled(bubbles)] {
		switch {
		case b.Text == "":
		case b.Role == memory.User:
			giveReply()
			b.Key = c.keys.shared(chat.Key, b.Turn)
			work.say(b.Turn, 0)
		case len(texts) == 0:
			reply, texts = b.Turn, []string{b.Text}
			reply.Key = c.keys.shared(chat.Key, reply)
		default:
			texts = append(texts, b.Text)
		}
		if !b.empty() {
			b.Key = c.keys.shared(chat.Key, memory.Turn{ID: cmp.Or(b.ID, strconv.Itoa(i))})
			work.add(b.Turn, chat.Folder, b.deed)
		}
	}
	giveReply()
	work.flush()
}

// settled returns how many bubbles can be given. Calls that run side by side end in any order, and work may only grow at its end.
func settled(bubbles []bubble) int {
	n := len(bubbles)
	for i := n - 1; i >= 0 && bubbles[i].Text == ""; i-- {
		if bubbles[i].unfinished {
			n = i
		}
	}
	return n
}

// rewindAbandoned takes back the prompts that are in the database but no longer in their chat, where another prompt took over.
func (c *cursorDB) rewindAbandoned(chat Chat, bubbles []bubble) {
	prefix, current := "bubbleId:"+chat.Key+":", map[string]bool{}
	for _, b := range bubbles {
		current[b.ID] = true
	}
	var abandoned []string
	c.db.query("SELECT key FROM cursorDiskKV WHERE key >= ?1 AND key < ?2", func(row *sqlite3.Stmt) {
		if id := strings.TrimPrefix(row.ColumnText(0), prefix); !current[id] {
			abandoned = append(abandoned, id)
		}
	}, prefix, "bubbleId:"+chat.Key+";")
	for _, id := range abandoned {
		value, _ := c.db.value(chatTable, prefix+id)
		members := objectOf(value)
		said := bubbleTime(members)
		if id == "" || said.IsZero() || bubbleRole(members.str("type")) != memory.User {
			continue
		}
		if next := slices.IndexFunc(bubbles, func(b bubble) bool { return b.Time.After(said) }); next >= 0 && bubbles[next].Role == memory.User {
			c.Rewind(chat, memory.Rewind{From: c.keys.shared(chat.Key, memory.Turn{ID: id}), Before: bubbles[next].Time})
		}
	}
}

func bubbleTime(bubble object) time.Time {
	return cmp.Or(bubble.time("createdAt"), timeOf(bubble.get("timingInfo").Get("clientRpcSendTime")))
}

func bubbleRole(kind string) memory.Role {
	switch kind {
	case "1":
		return memory.User
	case "2":
		return memory.Assistant
	}
	return roleOf(kind)
}

func bubbleText(bubble object) string {
	if bubble.get("isThought").Bool() {
		return ""
	}
	if text := bubble.str("text", "rawText"); !blank(text) {
		return text
	}
	tree := bubble.get("richText")
	if tree.Type == gjson.String {
		tree = parseJSON(tree.Str)
	}
	var text strings.Builder
	writeLeaves(&text, cmp.Or(tree.Get("root").Raw, tree.Raw), 0)
	return strings.TrimSpace(text.String())
}

const maxEditorDepth = 16

// writeLeaves writes the text of an editor's tree, a line for each paragraph.
func writeLeaves(text *strings.Builder, raw string, depth int) {
	node := objectOf(gjson.Parse(raw))
	text.WriteString(node.get("text").Str)
	for _, name := range []string{"children", "content"} {
		for child := range items(node.get(name)) {
			if depth < maxEditorDepth {
				writeLeaves(text, child.Raw, depth+1)
			}
		}
	}
	if kind := node.str("type"); kind == "paragraph" || kind == "linebreak" {
		text.WriteByte('\n')
	}
}
