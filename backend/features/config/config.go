// Package config lists and changes the settings of the vault and of its Blocks.
package config

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.Store
	blocks Blocks
	inbox  Inbox
}

// New returns the Service of an open vault.
func New(store *core.Store, blocks Blocks, inbox Inbox) *Service {
	return &Service{Store: store, blocks: blocks, inbox: inbox}
}

// Blocks changes the settings of a Block.
type Blocks interface {
	UpdateBlock(context.Context, wire.Caller, wire.UpdateBlockRequest) (wire.BlockInfo, error)
}

// Inbox moves on what has been given a Block.
type Inbox interface {
	SortByRules(context.Context) (wire.Sorted, error)
}

// Settings lists the vault's settings or, if a Block is named, that Block's.
func (s *Service) Settings(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (list wire.SettingList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		if req.Block != "" {
			block, err := r.NamedBlock(req.Block, memory.Read)
			if err == nil {
				list = blockSettings(block)
			}
			return err
		}
		for _, known := range settings.All {
			info := wire.SettingInfo{Key: known.Key, Value: r.Value(known), Default: known.Fallback, Help: known.Help}
			switch {
			case known == settings.ActiveBlock:
				info.Value = r.Active.Name
			case known == settings.Repositories:
				info.Value = cmp.Or(r.RepositoriesBlock(), &memory.Block{Name: settings.Off}).Name
			case known == settings.EndpointKey && info.Value != "":
				info.Value = "(set)"
			}
			list.Settings = append(list.Settings, info)
		}
		return nil
	})
	return list, err
}

func blockSettings(b *memory.Block) wire.SettingList {
	row := func(key string, value, fallback any, help string) wire.SettingInfo {
		return wire.SettingInfo{Key: key, Value: fmt.Sprint(value), Default: fmt.Sprint(fallback), Help: help}
	}
	return wire.SettingList{Settings: []wire.SettingInfo{
		row("description", b.Description, "", "What belongs in the Block. Clients see it, and the inbox's suggestions use it"),
		row("everywhere", b.Everywhere, false, "Attach it to every connection of the clients that are granted it"),
		row("core-cap", b.CoreCap, memory.DefaultCoreCap, "Tokens that its core entries may take"),
		row("personal-data", b.PersonalData, memory.KeepPersonal,
			"What to do with emails, phone numbers and the like: keep, redact or refuse"),
		row("visibility", b.Visibility, memory.Private, "Who gets its new memories: private, shared, org or public"),
		row("keep-messages", b.MessageDays, 0, "Days after which its messages are erased; 0 keeps them. The memories drawn from them stay"),
		row("endpoint", b.Endpoint, false, "Let the endpoint curate it. Its conversations and memories are then sent there"),
	}}
}

// Set changes one setting, and returns them all.
func (s *Service) Set(ctx context.Context, caller wire.Caller, req wire.SetRequest) (wire.SettingList, error) {
	list, err := s.Settings(ctx, caller, wire.BlockRequest{Block: req.Block})
	if err == nil {
		_, err = list.Find(req.Ref)
	}
	if err != nil {
		return wire.SettingList{}, err
	}
	if req.Ref == settings.FirstRun.Key || req.Ref == settings.FirstRunChoices.Key {
		// The window keeps its place with these.
		ctx = core.Unprompted(ctx)
	}
	if req.Value = strings.TrimSpace(req.Value); req.Block != "" {
		err = s.setOnBlock(ctx, req)
	} else {
		err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
			// What is said during a pause must stay out, whatever is undone.
			if req.Ref == settings.PausedKey {
				w.NotUndoable("Paused or resumed capture")
			} else {
				w.Undoable("Changed the setting", req.Ref)
			}
			return w.SetSetting(req.Ref, req.Value)
		})
	}
	if err == nil && req.Ref == settings.RepositoriesKey {
		_, err = s.inbox.SortByRules(ctx)
	}
	if err != nil {
		return wire.SettingList{}, err
	}
	return s.Settings(ctx, caller, wire.BlockRequest{Block: req.Block})
}

func (s *Service) setOnBlock(ctx context.Context, req wire.SetRequest) (err error) {
	update := wire.UpdateBlockRequest{Target: wire.Target{Ref: req.Block}}
	switch req.Ref {
	case "description":
		update.Description = &req.Value
	case "personal-data":
		update.PersonalData = new(memory.PersonalData(req.Value))
	case "visibility":
		update.Visibility = new(memory.Visibility(req.Value))
	case "core-cap":
		update.CoreCap = new(0)
		*update.CoreCap, err = settings.ParseNumber(req.Value)
	case "keep-messages":
		update.MessageDays = new(0)
		*update.MessageDays, err = settings.ParseNumber(req.Value)
	case "everywhere":
		req.Value, err = settings.ParseSwitch(req.Value)
		update.Everywhere = new(req.Value == "true")
	case "endpoint":
		req.Value, err = settings.ParseSwitch(req.Value)
		update.Endpoint = new(req.Value == "true")
	}
	if err == nil {
		_, err = s.blocks.UpdateBlock(ctx, wire.Owner(), update)
	}
	return err
}
