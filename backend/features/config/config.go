package config

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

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
	return wire.SettingList{Settings: []wire.SettingInfo{
		{Key: "description", Value: b.Description, Default: "", Help: "What belongs in the Block. Clients see it, and the inbox's suggestions use it"},
		{Key: "everywhere", Value: strconv.FormatBool(b.Everywhere), Default: "false", Help: "Attach it to every connection of the clients that are granted it"},
		{Key: "core-cap", Value: strconv.Itoa(b.CoreCap), Default: strconv.Itoa(memory.DefaultCoreCap), Help: "Tokens that its core entries may take"},
		{Key: "personal-data", Value: string(b.PersonalData), Default: string(memory.KeepPersonal), Help: "What to do with emails, phone numbers and the like: keep, redact or refuse"},
		{Key: "keep-messages", Value: strconv.Itoa(b.MessageDays), Default: "0", Help: "Days after which its messages are erased; 0 keeps them. The memories drawn from them stay"},
		{Key: "endpoint", Value: strconv.FormatBool(b.Endpoint), Default: "false", Help: "Let the endpoint curate it. Its conversations and memories are then sent there"},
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
	if err != nil {
		return wire.SettingList{}, err
	}
	if req.Ref == settings.RepositoriesKey {
		if _, err := s.SortByRules(ctx); err != nil {
			return wire.SettingList{}, err
		}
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
		_, err = s.UpdateBlock(ctx, wire.Owner(), update)
	}
	return err
}
