// Package rules is the curator that needs no model. It keeps the user's own words, and in doubt does nothing.
package rules

import "cairn/backend/curate"

// curator has no state: its lexicons are compiled when first used, and only read after that.
type curator struct{}

// New returns the rules curator, which is safe for concurrent use.
func New() curate.Curator { return curator{} }

func (curator) Name() string { return "rules" }
