package service

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/memory"
)

// The keys of the settings that other packages name.
const (
	HookBudgetKey   = "hook-budget"
	PausedKey       = "capture-paused"
	DownloadKey     = "download-models"
	EmbedderKey     = "embedder"
	RepositoriesKey = "repositories-block"
)

const (
	activeBlockKey  = "active-block"
	embedderDefault = "default"
	switchedOff     = "off"
	switchedOn      = "on"
	// lastEmbedderKey holds the embedder that "on" goes back to.
	lastEmbedderKey = "embedder-last"
)

// A setting is one key of `cairn config`.
type setting struct {
	key, fallback, help string
	// parse checks what the user typed, and returns the form to store. It is nil where that depends on the vault.
	parse func(typed string) (string, error)
}

var (
	budgetSetting       = &setting{"budget", strconv.Itoa(memory.DefaultBudget), "Tokens of context that recall gives unless asked for more or less", parseBudget}
	hookBudgetSetting   = &setting{HookBudgetKey, "400", "Tokens of context that a hook adds to each prompt", parseBudget}
	pausedSetting       = &setting{PausedKey, "false", "Keep nothing that is said from now on, from followed sources, hooks or save_conversation", parseSwitch}
	downloadSetting     = &setting{DownloadKey, "true", "Fetch the embedder from Hugging Face when it is missing", parseSwitch}
	embedderSetting     = &setting{EmbedderKey, embedderDefault, "The model for search by meaning: default, off, on (the last one again), a name from `cairn model list`, or the path of a GGUF file", parseEmbedder}
	activeSetting       = &setting{activeBlockKey, "", "The Block used when none is named and no project rule applies", nil}
	repositoriesSetting = &setting{RepositoriesKey, switchedOff, "The Block for conversations in repositories that have no rule. With off they wait in the inbox", nil}

	settings = slices.Concat([]*setting{activeSetting, repositoriesSetting, budgetSetting, hookBudgetSetting, pausedSetting, downloadSetting, embedderSetting, lockAfterSetting, firstRunSetting, choicesSetting, appearanceSetting, tracesSetting}, curatorSettings, snapshotSettings)
)

func (c *catalog) text(s *setting) string  { return cmp.Or(c.Settings[s.key], s.fallback) }
func (c *catalog) enabled(s *setting) bool { return c.text(s) == "true" }

func (c *catalog) number(s *setting) int {
	number, _ := strconv.Atoi(c.text(s)) // checked when it was set
	return number
}

var parseBudget = numberFrom("budget", memory.MinBudget, memory.MaxBudget)

func parseNumber(typed string) (int, error) {
	number, err := strconv.Atoi(typed)
	if err != nil {
		return 0, memory.Errorf(memory.Invalid, "%q is not a whole number.", memory.Head(typed, memory.MaxNameRunes)).WithHint("Use digits only, as in 800.")
	}
	return number, nil
}

func parseSwitch(typed string) (string, error) {
	switch strings.ToLower(typed) {
	case "true", "on", "yes", "1":
		return "true", nil
	case "false", "off", "no", "0":
		return "false", nil
	}
	return "", oneOf("value for a switch", typed, "true", "false")
}

func parseEmbedder(typed string) (string, error) {
	switch typed {
	case embedderDefault, switchedOff, switchedOn:
		return typed, nil
	}
	if m, ok := catalogueEmbedder(typed); ok {
		return m.Name, nil
	}
	if file, err := os.Stat(typed); err != nil || !file.Mode().IsRegular() || !filepath.IsAbs(typed) {
		return "", memory.Errorf(memory.Invalid, "There is no model file at %q.", memory.Head(typed, memory.MaxLabelBytes)).
			WithHint("Use default, off, an embedder from `cairn model list`, or the full path of a GGUF file.")
	}
	return typed, nil
}

func (e *edit) noteEmbedder(next string) error {
	last := next
	if next == switchedOff {
		last = e.text(embedderSetting)
	}
	if last == switchedOff {
		return nil
	}
	return e.putSetting(lastEmbedderKey, last)
}

// destinationBlock returns the id of a Block that a setting or a rule may send things to.
func (v *view) destinationBlock(name string) (memory.ID, error) {
	block, err := v.required(name, memory.Write)
	if err != nil {
		return "", err
	}
	if block.IsInbox() {
		return "", ErrInbox()
	}
	return block.ID, nil
}

// parseSetting returns the form to store of what the user typed.
func (e *edit) parseSetting(s *setting, typed string) (string, error) {
	switch {
	case s == repositoriesSetting && typed == switchedOff:
		return "", nil
	case s == repositoriesSetting, s == activeSetting:
		id, err := e.destinationBlock(typed)
		return string(id), err
	case s == embedderSetting && typed == switchedOn:
		return cmp.Or(e.Settings[lastEmbedderKey], embedderDefault), nil
	case s == snapshotFolderSetting:
		return parseSnapshotFolder(e, typed)
	}
	return s.parse(typed)
}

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
	return SettingInfo{}, oneOf("setting", key, keys...)
}

// Settings lists the vault's settings or, if a Block is named, that Block's.
func (s *Service) Settings(ctx context.Context, caller Caller, req BlockRequest) (list SettingList, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		if req.Block != "" {
			block, err := v.required(req.Block, memory.Read)
			if err == nil {
				list = blockSettings(block)
			}
			return err
		}
		for _, known := range settings {
			info := SettingInfo{known.key, v.text(known), known.fallback, known.help}
			switch {
			case known == activeSetting:
				info.Value = v.active.Name
			case known == repositoriesSetting:
				info.Value = cmp.Or(v.repositoriesBlock(), &memory.Block{Name: switchedOff}).Name
			case known == endpointKeySetting && info.Value != "":
				info.Value = "(set)"
			}
			list.Settings = append(list.Settings, info)
		}
		return nil
	})
	return list, err
}

func blockSettings(b *memory.Block) SettingList {
	return SettingList{[]SettingInfo{
		{"description", b.Description, "", "What belongs in the Block. Clients see it, and the inbox's suggestions use it"},
		{"everywhere", strconv.FormatBool(b.Everywhere), "false", "Attach it to every connection of the clients that are granted it"},
		{"core-cap", strconv.Itoa(b.CoreCap), strconv.Itoa(memory.DefaultCoreCap), "Tokens that its core entries may take"},
		{"personal-data", string(b.PersonalData), string(memory.KeepPersonal), "What to do with emails, phone numbers and the like: keep, redact or refuse"},
		{"keep-messages", strconv.Itoa(b.MessageDays), "0", "Days after which its messages are erased; 0 keeps them. The memories drawn from them stay"},
		{"endpoint", strconv.FormatBool(b.Endpoint), "false", "Let the endpoint curate it. Its conversations and memories are then sent there"},
	}}
}

// A SetRequest sets the target setting, of a Block if one is named.
type SetRequest struct {
	Target
	Value string `json:"value"`
	Block string `json:"block,omitempty"`
}

// Set changes one setting, and returns them all.
func (s *Service) Set(ctx context.Context, caller Caller, req SetRequest) (SettingList, error) {
	list, err := s.Settings(ctx, caller, BlockRequest{req.Block})
	if err == nil {
		_, err = list.Find(req.Ref)
	}
	if err != nil {
		return SettingList{}, err
	}
	if req.Value = strings.TrimSpace(req.Value); req.Block != "" {
		err = s.setOnBlock(ctx, req)
	} else {
		err = s.changeAsOwner(ctx, caller, func(e *edit) error { return e.set(req.Ref, req.Value) })
	}
	if err != nil {
		return SettingList{}, err
	}
	if req.Ref == RepositoriesKey {
		if _, err := s.sortByRules(ctx); err != nil {
			return SettingList{}, err
		}
	}
	return s.Settings(ctx, caller, BlockRequest{req.Block})
}

func (e *edit) set(key, typed string) error {
	known := *findIn(settings, func(s **setting) bool { return (*s).key == key })
	value, err := e.parseSetting(known, typed)
	if err != nil {
		return err
	}
	switch known {
	case pausedSetting:
		err = e.notePause(value == "true")
	case endpointURLSetting:
		err = e.forgetEndpointKey(value)
	case embedderSetting:
		err = e.noteEmbedder(value)
	case firstRunSetting:
		err = e.dropChoices(value)
	}
	if err != nil {
		return err
	}
	return e.putSetting(key, value)
}

func (s *Service) setOnBlock(ctx context.Context, req SetRequest) (err error) {
	update := UpdateBlockRequest{Target: Target{req.Block}}
	switch req.Ref {
	case "description":
		update.Description = &req.Value
	case "personal-data":
		update.PersonalData = new(memory.PersonalData(req.Value))
	case "core-cap":
		update.CoreCap = new(0)
		*update.CoreCap, err = parseNumber(req.Value)
	case "keep-messages":
		update.MessageDays = new(0)
		*update.MessageDays, err = parseNumber(req.Value)
	case "everywhere":
		req.Value, err = parseSwitch(req.Value)
		update.Everywhere = new(req.Value == "true")
	case "endpoint":
		req.Value, err = parseSwitch(req.Value)
		update.Endpoint = new(req.Value == "true")
	}
	if err == nil {
		_, err = s.UpdateBlock(ctx, Owner(), update)
	}
	return err
}
