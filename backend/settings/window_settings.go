package settings

import (
	"encoding/json"

	"cairn/backend/memory"
)

const maxChoicesBytes = 256 << 10

// The window keeps nothing in the web view's storage, so what it must remember is in the vault.
var (
	FirstRun        = &Setting{"first-run", "new", "How far the window's guided set-up is: new, started or done", choice("new", "started", "done")}
	FirstRunChoices = &Setting{"first-run-choices", "", "What has been chosen so far in that set-up, as JSON", parseChoices}
	Appearance      = &Setting{"appearance", "system", "The window's theme: system, light or dark", choice("system", "light", "dark")}
)

func parseChoices(typed string) (string, error) {
	if typed != "" && (len(typed) > maxChoicesBytes || !json.Valid([]byte(typed))) {
		return "", memory.Errorf(memory.Invalid, "That is not what the guided set-up keeps here.").WithHint("Leave it to the window, or make it empty.")
	}
	return typed, nil
}
