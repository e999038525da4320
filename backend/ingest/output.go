package ingest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/backend/ingest/internal/formats"
	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// An output takes one file's findings and fits them to memory's limits. It copies every string,
// since a short one may be a slice of a huge record.
type output struct {
	run        *run
	path       string
	checkpoint func()
}

func (o *output) Turn(chat formats.Chat, turn memory.Turn, line int) {
	if strings.TrimSpace(turn.Text) == "" {
		return
	}
	if len(turn.Text) > memory.MaxMessageBytes || strings.Contains(turn.Text, scan.Elided) {
		o.Problem(line, fmt.Sprintf("the message is too long: the limit is %d MB", memory.MaxMessageBytes>>20))
		return
	}
	turn.ID, turn.Key, turn.Speaker, turn.Text = identifier(turn.ID), identifier(turn.Key), title(turn.Speaker), own(turn.Text)
	turn.Request, turn.Branch = identifier(turn.Request), title(turn.Branch)
	if turn.Branch == "HEAD" {
		// What a client records where no branch is checked out, or there is no repository.
		turn.Branch = ""
	}
	for i, path := range turn.Folders {
		turn.Folders[i] = folder(path)
	}
	o.run.batches.addTurn(chat, turn)
}

func (o *output) Rewind(chat formats.Chat, rewind memory.Rewind) {
	if rewind.From = identifier(rewind.From); !rewind.Before.IsZero() {
		o.run.batches.addRewind(chat, rewind)
	}
}

func (o *output) Retitle(chat formats.Chat) { o.run.batches.retitle(chat) }

func (o *output) Note(note memory.Note, line int) {
	note.Text = own(strings.TrimSpace(note.Text))
	switch {
	case note.Text == "":
	case note.State == memory.Forgotten:
		o.LeftOut(line, "the memory had been deleted")
	case len(note.Text) > memory.MaxMemoryBytes || strings.Contains(note.Text, scan.Elided):
		o.Problem(line, fmt.Sprintf("the memory is too long: the limit is %d KB", memory.MaxMemoryBytes>>10))
	default:
		note.Source, note.ID, note.Folder = title(o.path), identifier(note.ID), folder(note.Folder)
		var allTags, allMetadata bool
		note.Tags, allTags = fitTags(note.Tags)
		note.Metadata, allMetadata = fitMetadata(note.Metadata)
		if !allTags || !allMetadata {
			o.Problem(line, "tags or metadata that are past a limit; the memory is kept without them")
		}
		o.run.batches.addNote(note)
	}
}

func (o *output) Problem(line int, reason string) {
	o.run.report.add(Skip{Path: o.path, Line: line, Reason: reason, Problem: true})
}

func (o *output) LeftOut(line int, reason string) {
	o.run.report.add(Skip{Path: o.path, Line: line, Reason: reason})
}

func (o *output) Checkpoint() {
	if o.checkpoint != nil {
		o.checkpoint()
	}
}

func (r *Report) add(skip Skip) {
	r.Skipped++
	skip.Count = 1
	for i := len(r.Skips) - 1; i >= 0 && r.Skips[i].Path == skip.Path; i-- {
		if r.Skips[i].Reason == skip.Reason {
			r.Skips[i].Count++
			return
		}
	}
	if len(r.Skips) == MaxSkips {
		harmless := slices.IndexFunc(r.Skips, func(s Skip) bool { return !s.Problem })
		if !skip.Problem || harmless < 0 {
			return
		}
		r.Skips = slices.Delete(r.Skips, harmless, harmless+1)
	}
	r.Skips = append(r.Skips, skip)
}

func own(s string) string { return strings.Clone(scan.Repair(s)) }

// identifier replaces an overlong id with its digest: cutting it could make two ids equal.
func identifier(id string) string {
	if id = own(id); len(id) <= memory.MaxLabelBytes {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:])
}

func title(text string) string {
	if text = scan.Repair(strings.TrimSpace(text)); len(text) > memory.MaxLabelBytes {
		text = text[:scan.CutPoint(text, memory.MaxLabelBytes)]
	}
	return strings.Clone(text)
}

// folder drops an overlong path: a cut one would name another folder.
func folder(path string) string {
	if path = own(path); len(path) <= memory.MaxLabelBytes {
		return path
	}
	return ""
}

func fitTags(tags []string) (kept []string, all bool) {
	all = true
	for _, tag := range tags {
		switch tag = own(strings.TrimSpace(tag)); {
		case tag == "" || slices.Contains(kept, tag):
		case utf8.RuneCountInString(tag) > memory.MaxNameRunes || len(kept) == memory.MaxTags:
			all = false
		default:
			kept = append(kept, tag)
		}
	}
	return kept, all
}

// fitMetadata keeps the entries that fit in half the limit, which leaves room for JSON's escapes.
func fitMetadata(metadata map[string]string) (kept map[string]string, all bool) {
	room, all := memory.MaxMetadataBytes/2, true
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		name, value := own(name), own(metadata[name])
		switch size := len(name) + len(value) + len(`"":"",`); {
		case name == "" || value == "":
		case size > room:
			all = false
		default:
			if kept == nil {
				kept = map[string]string{}
			}
			kept[name], room = value, room-size
		}
	}
	return kept, all
}
