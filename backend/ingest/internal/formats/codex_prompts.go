package formats

import (
	"slices"
	"strings"

	"cairn/backend/memory"
)

// promptInCodex returns the part of a user block that is a prompt. Keys are made from it, so a change here stores history twice.
func promptInCodex(text string) string {
	if opensWith(text, "<environment_context>", "<user_instructions>", "# AGENTS.md", "<INSTRUCTIONS>", "<turn_aborted>",
		"<skill>", "<subagent_notification>", "<recommended_plugins>", "<goal_context>", "<codex_internal_context",
		"<user_shell_command>", "<user_action>", "<image name=", "<image>", "</image>") {
		return ""
	}
	if _, request, found := strings.Cut(text, "## My request for Codex:"); found {
		return strings.TrimSpace(request)
	}
	return text
}

// authorInCodex returns who wrote a prompt, and their words in it.
func authorInCodex(prompt string) (memory.Role, string) {
	const heading = "## My request:"
	text := withoutElements(prompt, "in-app-browser-context")
	// A selection may hold the heading too, so the last one counts.
	if at := strings.LastIndex(text, heading); at >= 0 && opensWith(text, "#") {
		text = strings.TrimSpace(text[at+len(heading):])
	}
	switch {
	case opensWith(text, "PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below"):
		return memory.Assistant, text
	case opensWith(text, "<hook_prompt", "<codex_delegation>", "<heartbeat>"):
		return memory.User, ""
	}
	return memory.User, text
}

func hasImage(message object) bool {
	return message.get("images").Get("0").Exists() || message.get("local_images").Get("0").Exists() ||
		message.get("content").Get(`#(type%"*image")`).Exists()
}

func (c *codex) notePrompt(key string) { c.kept.Prompts = withLatest(c.kept.Prompts, key, maxRewind) }

// rollBack takes back the last prompts, and all that followed them.
func (c *codex) rollBack(r *record, prompts int64) {
	c.leaveRunning()
	c.flush()
	left := len(c.kept.Prompts) - int(min(max(prompts, 0), int64(len(c.kept.Prompts))))
	undone := c.kept.Prompts[left:]
	if at := slices.IndexFunc(undone, func(key string) bool { return key != "" }); at >= 0 {
		c.Rewind(c.chat(), memory.Rewind{From: undone[at], Before: c.turnOf(r, nil, "", "", 0).Time})
	}
	c.kept.Prompts, c.kept.Copy.Unsure = c.kept.Prompts[:left], c.kept.Copy.Of != ""
}
