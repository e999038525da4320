package settings

import (
	"path/filepath"
	"strconv"

	"cairn/backend/lists"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/wire"
	"cairn/models"
)

// The ways of choosing automatic links.
const (
	LinkByThreshold = "threshold"
	LinkByTopK      = "top-k"
	LinkAdaptively  = "adaptive"
	LinkByZScore    = "z-score"
)

// The keys of the curator's settings that other packages name.
const (
	CuratorKey       = "curator"
	CuratorModelKey  = "curator-model"
	CuratorPausedKey = "curator-paused"
	EndpointURLKey   = "endpoint-url"
)

// MaxStabilityDays bounds how slowly a memory can fade.
const MaxStabilityDays = 3650

// The curator's modes, besides Off.
const (
	Automatic = "auto"
	rulesOnly = "rules"
)

// What Remember does with a statement that its Block has already.
const (
	RefuseDuplicates = "error"
	SkipDuplicates   = "skip"
	returnExisting   = "existing"
	MergeDuplicates  = "merge"
)

// The curator's settings.
var (
	Curator = &Setting{
		CuratorKey, Automatic, "Who curates: auto (a model if there is one, else the rules), rules or off",
		choice(Automatic, rulesOnly, Off),
	}
	CuratorModel = &Setting{
		CuratorModelKey, Automatic,
		"The curator's model: auto (the largest installed), a name from `cairn model list`, or the path of a GGUF file", parseModel,
	}
	CuratorPaused = &Setting{CuratorPausedKey, "false", "Hold the curator's work until it is resumed", ParseSwitch}
	CuratorDays   = &Setting{
		"curator-days", "90", "How far back a model reads; the rules read the rest. 0 is all", numberFrom("number of days", 0, 36500),
	}
	OnBattery  = &Setting{"curator-on-battery", "false", "Let a local model work on battery power", ParseSwitch}
	Duplicates = &Setting{
		"duplicates", MergeDuplicates, "For what is remembered twice: error, skip, existing, or merge (which also joins paraphrases)",
		choice(RefuseDuplicates, SkipDuplicates, returnExisting, MergeDuplicates),
	}
	AutoLink = &Setting{
		"auto-link", LinkByThreshold, "How similar memories are linked: threshold, top-k, adaptive, z-score or off",
		choice(LinkByThreshold, LinkByTopK, LinkAdaptively, LinkByZScore, Off),
	}
	StrengthDays = &Setting{
		"strength-days", "30", "The days in which an unused memory's strength falls to 1/e",
		numberFrom("number of days", 1, MaxStabilityDays),
	}
	EndpointURL = &Setting{
		EndpointURLKey, "", "An OpenAI-compatible endpoint, for the Blocks whose `endpoint` setting is on", parseEndpoint,
	}
	EndpointModel = &Setting{"endpoint-model", "", "The model to ask that endpoint for", parseLine}
	EndpointKey   = &Setting{
		"endpoint-key", "", "Its key, if it needs one. It is never shown, and is dropped when the address changes", parseLine,
	}

	OfCurator = []*Setting{
		Curator, CuratorModel, CuratorPaused, CuratorDays, OnBattery, Duplicates, AutoLink,
		StrengthDays, EndpointURL, EndpointModel, EndpointKey,
	}
)

// CheckCuratorMode accepts "", which leaves the choice to the setting.
func CheckCuratorMode(mode string) error {
	if mode == "" {
		return nil
	}
	return wire.OneOf("value for CAIRN_CURATOR", mode, Automatic, rulesOnly, Off)
}

func choice(allowed ...string) func(string) (string, error) {
	return func(typed string) (string, error) {
		typed = memory.NameKey(typed)
		return typed, wire.OneOf("value for this setting", typed, allowed...)
	}
}

func numberFrom(what string, least, most int) func(string) (string, error) {
	return func(typed string) (string, error) {
		number, err := ParseNumber(typed)
		return strconv.Itoa(number), lists.FirstError(err, wire.InRange(what, number, least, most))
	}
}

func parseLine(typed string) (string, error) {
	if len(typed) > memory.MaxLabelBytes {
		return "", wire.TooLarge("A setting", len(typed), memory.MaxLabelBytes).WithHint("Check what you pasted.")
	}
	return memory.CleanText(typed), nil
}

func parseModel(typed string) (string, error) {
	if m, ok := models.Find(typed); ok && m.Kind == models.Chat {
		return m.Name, nil
	}
	if typed == Automatic {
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
