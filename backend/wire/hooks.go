package wire

import "cairn/backend/memory"

// A Hook is a command that is given each of some events, as JSON on its standard input.
type Hook struct {
	ID     string      `json:"id"`
	Events []EventKind `json:"events"`
	// Command is the full path of a program, then its arguments. No shell reads it.
	Command []string `json:"command"`
	// BlockID, if set, keeps it to one Block.
	BlockID memory.ID `json:"block_id,omitempty"`
}

// A HookInfo is a hook, with how it has done since the vault was opened.
type HookInfo struct {
	Hook
	Block    string `json:"block,omitempty"`
	Runs     int    `json:"runs"`
	Failures int    `json:"failures"`
	// Problem says why its last run failed, if it did.
	Problem string `json:"problem,omitempty"`
}

// HookList is the result of Hooks and RemoveHook.
type HookList struct {
	Hooks []HookInfo `json:"hooks"`
}

// A HookRequest asks for a command to be run on events, of one Block if it names one.
type HookRequest struct {
	Events  []EventKind `json:"events"`
	Command []string    `json:"command"`
	Block   string      `json:"block,omitempty"`
}
