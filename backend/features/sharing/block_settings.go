package sharing

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/wire"
)

// settingRecords returns a Block's name, and the settings that follow the user to their other devices. Each is a record of its
// own, so that a change to one never takes back a change to another. What clients may reach is each machine's own business.
func settingRecords(b *memory.Block) []share.Record {
	records := []share.Record{{Kind: share.NameRecord, ID: blockSubject, Name: b.Name}}
	settings := map[string]wire.UpdateBlockRequest{
		"description": {Description: &b.Description}, "core_cap": {CoreCap: &b.CoreCap},
		"personal_data": {PersonalData: &b.PersonalData}, "visibility": {Visibility: &b.Visibility},
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		value, _ := json.Marshal(settings[name]) // of a string or a number
		records = append(records, share.Record{Kind: share.SettingRecord, ID: memory.DerivedID(blockSubject, name), Setting: value})
	}
	return records
}

// takeSetting follows a change. Until one, each device has what it chose on joining. A name waits while another Block here has it.
func (a *arrival) takeSetting(t *replica, r *share.Record) error {
	digestIn := func(b *memory.Block) []byte {
		return a.x.s.digestOf(lists.Find(settingRecords(b), func(own *share.Record) bool { return own.ID == r.ID }))
	}
	block := *a.BlockByID(t.block)
	if row := t.rows[t.key(r.Kind, r.ID)]; row != nil && !bytes.Equal(row.Digest, digestIn(&block)) {
		// It has been changed here too, and that goes out as the next revision.
		return a.note(t, r, nil)
	}
	changed, req := block, wire.UpdateBlockRequest{Name: &r.Name}
	var err error
	if r.Kind == share.SettingRecord {
		req.Name = nil
		err = json.Unmarshal(r.Setting, &req)
	}
	err = lists.FirstError(err, a.ApplyBlockFields(&changed, req))
	switch changed.Description = a.bar.Text(changed.Description); {
	case r.Revision == 0 || changed.IsInbox() || changed == block:
	case memory.CodeOf(err) == memory.Exists:
		a.clashed = true
		return nil
	case err == nil:
		if err := a.PutBlock(changed); err != nil {
			return err
		}
		block, a.stored = changed, a.stored+1
	}
	return a.note(t, r, digestIn(&block))
}
