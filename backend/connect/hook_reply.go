package connect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxHookContext is in bytes, and so is under the clients' 10,000 characters however they count them.
	maxHookContext = 9800
	cutMark        = "\n[cut]"
)

// HookReply returns exactly what a hook prints, which may be nothing. It never blocks or prolongs a turn:
// HookStop carries no context, because the agent would carry on with it.
func (c Client) HookReply(event HookEvent, context string) []byte {
	known, err := c.profile()
	if err != nil || known.hooks == nil {
		return nil
	}
	format := known.hooks
	reply := map[string]any{}
	if format.cursorStyle && event == HookPrompt {
		reply["continue"] = true
	}
	i := slices.IndexFunc(format.triggers, func(t trigger) bool { return t.event == event })
	switch {
	case i < 0 || event == HookStop || strings.TrimSpace(context) == "":
	case format.cursorStyle:
		reply["additional_context"] = fit(context)
	default:
		reply["hookSpecificOutput"] = map[string]string{"hookEventName": format.triggers[i].name, "additionalContext": fit(context)}
	}
	if len(reply) == 0 && !format.alwaysAnswers {
		return nil
	}
	return asciiJSON(reply)
}

// fit cuts context to the limit, at the end of a line if one is near. A closing tag on the last line is kept,
// so that the text can still be told from the user's own in a transcript.
func fit(context string) string {
	context = strings.ToValidUTF8(context, "\uFFFD")
	if len(context) <= maxHookContext {
		return context
	}
	const longestTag = 100
	ending := cutMark
	if at := strings.LastIndex(context, "\n</"); at >= len(context)-longestTag {
		ending += context[at:]
	}
	kept := strings.ToValidUTF8(context[:maxHookContext-len(ending)], "")
	if at := strings.LastIndexByte(kept, '\n'); at > len(kept)/2 {
		kept = kept[:at]
	}
	return kept + ending
}

// asciiJSON escapes all but ASCII, because PowerShell recodes a program's output through the console's code page.
func asciiJSON(reply map[string]any) []byte {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(reply) != nil {
		return nil
	}
	var out []byte
	for _, r := range text.String() {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
