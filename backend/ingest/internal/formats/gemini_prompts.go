package formats

import (
	"cmp"
	"strings"
)

// geminiNotices open what Gemini CLI itself says in the user's name.
var geminiNotices = []string{
	"<session_context>", "<state_snapshot>", "<hook_context>", "<loaded_context>", "Here is the user's editor context",
	"Here is a summary of changes in the user's editor context", "User has manually exited Plan Mode", "- **Workspace Directories:**",
	"Background execution update:", "System: Please continue.",
}

// steering returns the words of a hint that the user gave while the agent worked, without the instructions around them.
func steering(text string) (string, bool) {
	if !opensWith(text, "User steering update:", "User hints:") {
		return "", false
	}
	_, hint, _ := strings.Cut(text, ":")
	hint, _, _ = strings.Cut(hint, "\nInternal instruction:")
	if inside, found := insideElements(hint, "user_input"); found {
		hint = inside
	}
	return strings.NewReplacer(`\n`, "\n", `\]`, "]", `<\/`, "</").Replace(strings.TrimSpace(hint)), true
}

func typedInGemini(message object) string {
	keep := func(text string) string {
		if text = withoutElements(text, "hook_context"); opensWith(text, geminiNotices...) {
			return ""
		}
		return text
	}
	text := cmp.Or(blockText(message.get("displayContent"), keep), blockText(message.get("content"), keep))
	if typed, _, found := strings.Cut(text, "--- Content from referenced files ---"); found {
		text = strings.TrimSpace(typed)
	}
	if opensWithCommand(text) {
		return ""
	}
	return text
}
