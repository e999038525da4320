package episode

import (
	"strings"

	"cairn/backend/redact"
)

const elision = "…"

// Shorten returns a text on one line, in at most about limit bytes. It never leaves a part of a word,
// of a secret or of a private passage.
func Shorten(text string, limit int) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(fitToCut(text, limit)) {
		if line.Len()+len(word) > limit {
			line.WriteString(elision + " ")
			break
		}
		line.WriteString(word + " ")
	}
	return strings.TrimSuffix(line.String(), " ")
}

// fitToCut redacts a text that is about to lose its end or its line breaks, after which a secret might not be known for one.
// Other secrets are left to the service, which counts them. Private passages always go: an open one would hide later steps.
func fitToCut(text string, limit int) string {
	text, _ = redact.DropElements(text)
	if len(text) > limit || strings.Contains(text, "\n") {
		text, _ = redact.Text(text, redact.Options{})
	}
	return text
}
