package formats

import (
	"cmp"
	"hash/maphash"
	"strings"

	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// claudeCode reads a Claude Code transcript.
type claudeCode struct {
	*File
	kept    claudeCodeState
	title   string
	message object

	// reply is the assistant's last message, to which later lines with the same replyID may add. work is what it did next.
	reply      memory.Turn
	replyTexts []string
	replyID    string
	replyLine  int
	work       workLog
	queue      promptQueue
	// userCommand is one that the user ran in shell mode, whose output comes in the next record.
	userCommand string

	// resumeAt is the last place before which nothing can change, and resumeWith the state there.
	resumeAt   scan.Position
	resumeWith *claudeCodeState
	underWay   bool

	// A summary is this chat's title only if the record that it names is in this file.
	summaries []claudeCodeSummary
	uuids     map[uint64]struct{}
	seed      maphash.Seed

	sidechain bool
}

type claudeCodeState struct {
	Session   string `json:"session,omitempty"`
	Folder    string `json:"folder,omitempty"`
	TitleRank int    `json:"title_rank,omitempty"`
	HasTurns  bool   `json:"has_turns,omitempty"`
	// Prompts are the last few, by which a rewind is known.
	Prompts []claudeCodePrompt `json:"prompts,omitempty"`
}

type claudeCodeSummary struct{ leaf, text string }

const (
	summaryTitle = iota + 1
	generatedTitle
	customTitle

	maxRememberedIDs = 100_000
	maxSummaries     = 1000
)

func newClaudeCode(f *File) recordReader {
	c := &claudeCode{File: f, uuids: map[uint64]struct{}{}, seed: maphash.MakeSeed()}
	c.work.give = c.give
	return c
}

func isClaudeCodeRecord(o object) bool {
	// A script's own log may have a type and a session too, with the words at the top level.
	if o.hasAny("text", "role", "content") && !o.hasAny("operation", "parentUuid") {
		return false
	}
	return o.has("type") && o.hasAny("sessionId", "parentUuid", "leafUuid") ||
		o.str("type") == "file-history-snapshot" || o.has("type", "uuid") && o.get("message").IsObject()
}

func (c *claudeCode) state() any {
	if c.resumeWith == nil {
		return &c.kept
	}
	c.resumeWith.TitleRank = c.kept.TitleRank
	return c.resumeWith
}

func (c *claudeCode) restart(reached scan.Position) scan.Position {
	if !c.underWay && len(c.replyTexts) == 0 {
		c.markResume(reached)
	}
	return c.resumeAt
}

// markResume is for a place at which no reply is under way.
func (c *claudeCode) markResume(at scan.Position) {
	if c.queue.empty() && c.work.idle() && c.userCommand == "" {
		c.resumeAt, c.resumeWith = at, new(c.kept)
	}
}

func (c *claudeCode) read(r *record) bool {
	if c.resumeWith == nil {
		c.markResume(r.start)
		c.work.request = c.lastPrompt()
	}
	if uuid := r.str("uuid"); uuid != "" && len(c.uuids) < maxRememberedIDs {
		c.uuids[maphash.String(c.seed, uuid)] = struct{}{}
	}
	switch kind := r.str("type"); kind {
	case "custom-title":
		c.offerTitle(customTitle, r.str("customTitle"))
	case "ai-title":
		c.offerTitle(generatedTitle, r.str("aiTitle"))
	case "summary":
		if len(c.summaries) < maxSummaries {
			c.summaries = append(c.summaries, claudeCodeSummary{r.str("leafUuid"), r.str("summary")})
		}
	case "queue-operation":
		c.queue.apply(r)
	case "user", "assistant", "attachment":
		if r.get("isSidechain").Bool() {
			c.sidechain = true
		} else if !r.get("isMeta").Bool() && !r.get("isCompactSummary").Bool() {
			c.enter(r)
			c.readMessage(r, kind)
		}
	}
	return true
}

// enter notes the record's session. Its first folder is the project: later ones follow the agent's cd.
func (c *claudeCode) enter(r *record) {
	session := cmp.Or(r.str("sessionId"), c.kept.Session, r.str("uuid"))
	if session != c.kept.Session && c.kept.Session != "" {
		c.closeChat()
		c.kept, c.title, c.work = claudeCodeState{}, "", workLog{give: c.give}
	}
	c.kept.Session = session
	c.kept.Folder = cmp.Or(c.kept.Folder, r.str("cwd"))
}

func (c *claudeCode) readMessage(r *record, kind string) {
	if kind == "attachment" {
		c.readAttachment(r)
		return
	}
	c.message.load(r.get("message"))
	content := c.message.get("content")
	if kind == "user" {
		withResults := c.readResults(r, content)
		c.readPrompt(r, content, withResults)
		return
	}
	c.giveQueued(r)
	if !r.get("isApiErrorMessage").Bool() && c.message.str("model") != "<synthetic>" {
		c.answer(r, c.message.str("id"), blockText(content, nil))
		c.readCalls(r, content)
	}
}

func (c *claudeCode) answer(r *record, id, text string) {
	if text == "" {
		return
	}
	if id == "" || id != c.replyID || len(c.replyTexts) == 0 || len(c.replyTexts) == maxReplyParts {
		c.flush()
		c.markResume(r.start)
		c.reply, c.replyID, c.replyLine = c.turnOf(r, memory.Assistant, text), id, r.line()
	}
	// Some versions write a block again when the reply's usage figures arrive.
	if n := len(c.replyTexts); n == 0 || c.replyTexts[n-1] != text {
		c.replyTexts = append(c.replyTexts, text)
	}
}

const maxReplyParts = 256

func (c *claudeCode) turnOf(r *record, role memory.Role, text string) memory.Turn {
	turn := memory.Turn{ID: r.str("uuid"), Role: role, Time: r.time("timestamp"), Text: text, Branch: r.str("gitBranch")}
	turn.Folders = elsewhere(r.str("cwd"), c.kept.Folder)
	switch {
	case turn.ID != "":
		turn.Key = turn.ID
	case !turn.Time.IsZero():
		turn.Key = digest(string(role), turn.Time.String(), text)
	default:
		turn.Key = digest(string(role), c.kept.Session, r.str("parentUuid"), text)
	}
	return turn
}

func (c *claudeCode) flush() {
	c.giveReply()
	c.work.flush()
}

func (c *claudeCode) giveReply() {
	if len(c.replyTexts) > 0 {
		c.reply.Text, c.replyTexts = strings.Join(c.replyTexts, paragraphBreak), nil
		c.give(c.reply, c.replyLine)
	}
}

// give puts the reply that was waiting before the turn.
func (c *claudeCode) give(turn memory.Turn, line int) {
	c.giveReply()
	c.kept.Session, c.kept.HasTurns = cmp.Or(c.kept.Session, turn.Key), true
	c.Turn(c.chat(), turn, line)
}

func (c *claudeCode) chat() Chat {
	return Chat{Format: ClaudeCode, Key: c.kept.Session, Title: c.title, Folder: c.kept.Folder}
}

func (c *claudeCode) offerTitle(rank int, title string) {
	if title != "" && rank >= c.kept.TitleRank {
		c.title, c.kept.TitleRank = title, rank
	}
}

func (c *claudeCode) closeChat() {
	// What is under way is given now, and again by the next reading, which must start before it.
	c.underWay = len(c.replyTexts) > 0 || !c.work.idle()
	c.flush()
	for _, summary := range c.summaries {
		if _, here := c.uuids[maphash.String(c.seed, summary.leaf)]; here || summary.leaf == "" {
			c.offerTitle(summaryTitle, summary.text)
		}
	}
	clear(c.uuids)
	if c.title != "" && c.kept.HasTurns {
		c.Retitle(c.chat())
	}
}

func (c *claudeCode) finish() {
	c.closeChat()
	if c.sidechain && !c.kept.HasTurns {
		c.LeftOut(0, subagentReason)
	}
}

const subagentReason = "a subagent's transcript, with no words of yours"
