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

	// reply is the assistant's last message, to which later lines with the same replyID may add.
	reply      memory.Turn
	replyTexts []string
	replyID    string
	replyStart scan.Position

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
	return &claudeCode{File: f, uuids: map[uint64]struct{}{}, seed: maphash.MakeSeed()}
}

func isClaudeCodeRecord(o object) bool {
	// A script's own log may have a type and a session too, with the words at the top level.
	if o.hasAny("text", "role", "content") && !o.hasAny("operation", "parentUuid") {
		return false
	}
	return o.has("type") && o.hasAny("sessionId", "parentUuid", "leafUuid") ||
		o.str("type") == "file-history-snapshot" || o.has("type", "uuid") && o.get("message").IsObject()
}

func (c *claudeCode) state() any { return &c.kept }

//nolint:unparam // tailReader asks for the second result
func (c *claudeCode) restart(reached scan.Position) (scan.Position, bool) {
	if len(c.replyTexts) > 0 {
		return c.replyStart, true
	}
	return reached, true
}

func (c *claudeCode) read(r *record) bool {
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
		c.kept, c.title, c.replyTexts = claudeCodeState{}, "", nil
	}
	c.kept.Session = session
	c.kept.Folder = cmp.Or(c.kept.Folder, r.str("cwd"))
}

func (c *claudeCode) readMessage(r *record, kind string) {
	switch kind {
	case "attachment":
		c.message.load(r.get("attachment"))
		if c.message.str("type") == "queued_command" && c.message.str("commandMode") == "prompt" && !c.message.get("isMeta").Bool() {
			c.prompt(r, blockText(c.message.get("prompt"), typedInClaudeCode))
		}
	case "user":
		if source := r.str("promptSource"); source != "system" && source != "sdk" {
			c.prompt(r, blockText(memberOf(r.get("message"), "content"), typedInClaudeCode))
		}
	default:
		c.message.load(r.get("message"))
		if !r.get("isApiErrorMessage").Bool() && c.message.str("model") != "<synthetic>" {
			c.answer(r, c.message.str("id"), blockText(c.message.get("content"), nil))
		}
	}
}

func (c *claudeCode) prompt(r *record, text string) {
	if text == "" {
		return
	}
	c.giveReply()
	c.replyTexts = nil
	c.give(c.turnOf(r, memory.User, text), r.line())
}

func (c *claudeCode) answer(r *record, id, text string) {
	if text == "" {
		return
	}
	if id == "" || id != c.replyID || len(c.replyTexts) == 0 || len(c.replyTexts) == maxReplyParts {
		c.giveReply()
		c.reply, c.replyID, c.replyStart, c.replyTexts = c.turnOf(r, memory.Assistant, text), id, r.start, nil
	}
	// Some versions write a block again when the reply's usage figures arrive.
	if n := len(c.replyTexts); n == 0 || c.replyTexts[n-1] != text {
		c.replyTexts = append(c.replyTexts, text)
	}
}

const maxReplyParts = 256

func (c *claudeCode) turnOf(r *record, role memory.Role, text string) memory.Turn {
	turn := memory.Turn{ID: r.str("uuid"), Role: role, Time: r.time("timestamp"), Text: text}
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

func (c *claudeCode) giveReply() {
	if len(c.replyTexts) > 0 {
		c.reply.Text = strings.Join(c.replyTexts, paragraphBreak)
		c.give(c.reply, c.replyStart.Lines+1)
	}
}

func (c *claudeCode) give(turn memory.Turn, line int) {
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
	c.giveReply()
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

// typedInClaudeCode returns the part of a user block that a person typed.
func typedInClaudeCode(text string) string {
	text = withoutElements(text, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
	if opensWith(text, "<command-name>", "<command-message>", "<command-args>") {
		// One word after a command is a setting, as in "/model opus". More is a request.
		if arguments, _ := insideElements(text, "command-args"); strings.ContainsAny(arguments, " \n") {
			return arguments
		}
		return ""
	}
	if opensWith(text, "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>", "<task-notification>",
		"<system-reminder>", "<user-prompt-submit-hook>", "<session-start-hook>", "<teammate-message", "[Request interrupted",
		"Caveat: The messages below", "This session is being continued", "Stop hook feedback:") {
		return ""
	}
	return text
}
