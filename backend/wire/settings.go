package wire

import "cairn/backend/memory"

// A SettingInfo is one setting with its value.
type SettingInfo struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// SettingList is the result of Settings and Set.
type SettingList struct {
	Settings []SettingInfo `json:"settings"`
}

// Find returns the setting with this key.
func (l SettingList) Find(key string) (SettingInfo, error) {
	keys := make([]string, len(l.Settings))
	for i, info := range l.Settings {
		if keys[i] = info.Key; info.Key == key {
			return info, nil
		}
	}
	return SettingInfo{}, OneOf("setting", key, keys...)
}

// A SetRequest sets the target setting, of a Block if one is named.
type SetRequest struct {
	Target
	Value string `json:"value"`
	Block string `json:"block,omitempty"`
}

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
