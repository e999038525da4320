package service

import (
	"encoding/json"

	"cairn/backend/memory"
)

const maxChoicesBytes = 256 << 10

// The window keeps nothing in the web view's storage, so what it must remember is in the vault.
var (
	firstRunSetting   = &setting{"first-run", "new", "How far the window's guided set-up is: new, started or done", choice("new", "started", "done")}
	choicesSetting    = &setting{"first-run-choices", "", "What has been chosen so far in that set-up, as JSON", parseChoices}
	appearanceSetting = &setting{"appearance", "system", "The window's theme: system, light or dark", choice("system", "light", "dark")}
)

func parseChoices(typed string) (string, error) {
	if typed != "" && (len(typed) > maxChoicesBytes || !json.Valid([]byte(typed))) {
		return "", memory.Errorf(memory.Invalid, "That is not what the guided set-up keeps here.").WithHint("Leave it to the window, or make it empty.")
	}
	return typed, nil
}

// dropChoices ends the set-up's draft with the set-up: by then the choices are rules and grants, which may be changed elsewhere.
func (e *edit) dropChoices(stage string) error {
	if stage != "done" {
		return nil
	}
	return e.putSetting(choicesSetting.key, "")
}
