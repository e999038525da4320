package recall

import "cairn/backend/recall/tokens"

// Tokens returns how many tokens a chat model spends on text. The count for two texts, of which
// the first ends a line and the second does not start with a line break, is the sum of theirs.
func Tokens(text string) int { return tokens.Count(text) }
