package service

import (
	"path/filepath"
	"strconv"

	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

// The keys of the curator's settings that other packages name.
const (
	CuratorKey       = "curator"
	CuratorModelKey  = "curator-model"
	CuratorPausedKey = "curator-paused"
	EndpointURLKey   = "endpoint-url"
)

const (
	automatic = "auto"
	rulesOnly = "rules"
)

// What Remember does with a statement that its Block has already.
const (
	refuseDuplicates = "error"
	skipDuplicates   = "skip"
	returnExisting   = "existing"
	mergeDuplicates  = "merge"
)

var (
	curatorSetting       = &setting{CuratorKey, automatic, "Who curates: auto (a model if there is one, else the rules), rules or off", choice(automatic, rulesOnly, switchedOff)}
	modelSetting         = &setting{CuratorModelKey, automatic, "The curator's model: auto (the largest installed), a name from `cairn model list`, or the path of a GGUF file", parseModel}
	curatorPausedSetting = &setting{CuratorPausedKey, "false", "Hold the curator's work until it is resumed", parseSwitch}
	daysSetting          = &setting{"curator-days", "90", "How far back a model reads; the rules read the rest. 0 is all", numberFrom("number of days", 0, 36500)}
	batterySetting       = &setting{"curator-on-battery", "false", "Let a local model work on battery power", parseSwitch}
	duplicatesSetting    = &setting{
		"duplicates", mergeDuplicates, "For what is remembered twice: error, skip, existing, or merge (which also joins paraphrases)",
		choice(refuseDuplicates, skipDuplicates, returnExisting, mergeDuplicates),
	}
	autoLinkSetting = &setting{
		"auto-link", linkByThreshold, "How similar memories are linked: threshold, top-k, adaptive, z-score or off",
		choice(linkByThreshold, linkByTopK, linkAdaptively, linkByZScore, switchedOff),
	}
	strengthSetting      = &setting{"strength-days", "30", "The days in which an unused memory's strength falls to 1/e", numberFrom("number of days", 1, maxStabilityDays)}
	endpointURLSetting   = &setting{EndpointURLKey, "", "An OpenAI-compatible endpoint, for the Blocks whose `endpoint` setting is on", parseEndpoint}
	endpointModelSetting = &setting{"endpoint-model", "", "The model to ask that endpoint for", parseLine}
	endpointKeySetting   = &setting{"endpoint-key", "", "Its key, if it needs one. It is never shown, and is dropped when the address changes", parseLine}

	curatorSettings = []*setting{
		curatorSetting, modelSetting, curatorPausedSetting, daysSetting, batterySetting, duplicatesSetting, autoLinkSetting,
		strengthSetting, endpointURLSetting, endpointModelSetting, endpointKeySetting,
	}
)

func checkCuratorMode(mode string) error {
	if mode == "" {
		return nil
	}
	return oneOf("value for CAIRN_CURATOR", mode, automatic, rulesOnly, switchedOff)
}

func choice(allowed ...string) func(string) (string, error) {
	return func(typed string) (string, error) {
		typed = memory.NameKey(typed)
		return typed, oneOf("value for this setting", typed, allowed...)
	}
}

func numberFrom(what string, least, most int) func(string) (string, error) {
	return func(typed string) (string, error) {
		number, err := parseNumber(typed)
		return strconv.Itoa(number), firstError(err, inRange(what, number, least, most))
	}
}

func parseLine(typed string) (string, error) {
	if len(typed) > memory.MaxLabelBytes {
		return "", tooLarge("A setting", len(typed), memory.MaxLabelBytes).WithHint("Check what you pasted.")
	}
	return memory.CleanText(typed), nil
}

func parseModel(typed string) (string, error) {
	if m, ok := models.Find(typed); ok && m.Kind == models.Chat {
		return m.Name, nil
	}
	if typed == automatic {
		return typed, nil
	}
	if !filepath.IsAbs(typed) {
		return "", memory.Errorf(memory.Invalid, "%q is not a chat model.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Use auto, a name from `cairn model list`, or the full path of a GGUF file.")
	}
	return typed, llm.CheckChatFile(typed)
}

func parseEndpoint(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	_, err := llm.NewEndpoint(typed, "any", "")
	return typed, err
}
