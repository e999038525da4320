package demo

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"cairn/backend/episode"
	"cairn/backend/memory"
	"cairn/backend/service"
)

// The clients. The owner has no name.
const (
	owner   = ""
	code    = "claude-code"
	cursor  = "cursor"
	desktop = "claude-desktop"
	codex   = "codex"
)

func caller(client string) service.Caller {
	if client == owner {
		return service.Owner()
	}
	return service.Caller{Client: client}
}

// A place is a Block, and the project folder that its coding conversations take place in.
type place struct{ block, project string }

func folderOf(project string) string {
	if project == "" {
		return ""
	}
	folder, _ := filepath.Abs(filepath.FromSlash("/home/maya/code/" + project)) // it only adds a drive
	return folder
}

// A detail is something that a remembered statement has besides its text.
type detail func(*stage, *statement)

type statement struct {
	service.RememberRequest
	key string
}

func known(key string) detail { return func(_ *stage, m *statement) { m.key = key } }

func tagged(tags ...string) detail { return func(_ *stage, m *statement) { m.Tags = tags } }

func pinned(_ *stage, m *statement) { m.Pinned = true }

func core(label string) detail {
	return func(_ *stage, m *statement) { m.Core, m.Label, m.Priority = true, label, 10 }
}

func replacing(key string) detail {
	return func(s *stage, m *statement) { m.Replaces = string(s.ids[key]) }
}

func (p place) remember(daysAgo float64, by string, kind memory.Type, text string, details ...detail) event {
	return event{daysAgo, func(s *stage) error {
		m := statement{RememberRequest: service.RememberRequest{Block: p.block, Type: kind, Text: text}}
		for _, apply := range details {
			apply(s, &m)
		}
		done, err := s.Remember(s.ctx, caller(by), m.RememberRequest)
		s.ids[m.key] = done.ID
		return err
	}}
}

func edit(daysAgo float64, by, key, text string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := s.Update(s.ctx, caller(by), service.UpdateRequest{Target: s.target(key), Text: &text})
		return err
	}}
}

func forget(daysAgo float64, key string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := s.Forget(s.ctx, service.Owner(), s.target(key))
		return err
	}}
}

func link(daysAgo float64, from string, kind memory.LinkType, to string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := s.Link(s.ctx, service.Owner(), service.LinkRequest{From: string(s.ids[from]), To: string(s.ids[to]), Type: kind})
		return err
	}}
}

func (s *stage) target(key string) service.Target { return service.Target{Ref: string(s.ids[key])} }

// talk ingests a conversation that has just ended. The user speaks first, and the turns alternate.
func (p place) talk(daysAgo float64, format, title string, turns ...string) event {
	said := make([]memory.Turn, len(turns))
	for i, text := range turns {
		said[i] = memory.Turn{Role: []memory.Role{memory.User, memory.Assistant}[i%2], Text: text}
	}
	return p.session(daysAgo, format, title, "", said...)
}

func asked(text string) memory.Turn { return memory.Turn{Role: memory.User, Text: text} }

func replied(text string) memory.Turn { return memory.Turn{Role: memory.Assistant, Text: text} }

func did(steps ...episode.Step) memory.Turn {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.String()
	}
	return memory.Turn{Role: memory.Assistant, Work: true, Text: strings.Join(lines, "\n")}
}

// session ingests a conversation on a branch that has just ended.
func (p place) session(daysAgo float64, format, title, branch string, turns ...memory.Turn) event {
	const pace = 90 * time.Second
	return event{daysAgo, func(s *stage) error {
		key := strings.ToLower(strings.ReplaceAll(title, " ", "-"))
		transcript := memory.Transcript{Format: format, Key: key, Title: title, Folder: folderOf(p.project)}
		for i, turn := range turns {
			id := key + "-" + strconv.Itoa(i+1)
			turn.ID, turn.Key, turn.Branch, turn.Time = id, id, branch, s.now().Add(time.Duration(i-len(turns))*pace)
			transcript.Turns = append(transcript.Turns, turn)
		}
		run, err := s.BeginIngest(s.ctx, service.Owner(), service.IngestOptions{Block: p.block, Label: format, Automatic: true})
		if err != nil {
			return err
		}
		defer run.End()
		return run.Put(s.ctx, memory.Batch{Transcripts: []memory.Transcript{transcript}})
	}}
}

func (p place) ask(daysAgo float64, client, query string) event {
	return event{daysAgo, func(s *stage) error {
		found, err := s.Recall(s.ctx, caller(client), service.RecallRequest{Query: query, Blocks: []string{p.block, me.block}, Budget: 300})
		s.NoteGiven(caller(client), found)
		return err
	}}
}

func (p place) create(daysAgo float64, description string) event {
	return event{daysAgo, func(s *stage) (err error) {
		if p.block != memory.FirstBlock {
			_, err = s.CreateBlock(s.ctx, service.Owner(), service.CreateBlockRequest{Name: p.block})
		}
		if err == nil {
			_, err = s.UpdateBlock(s.ctx, service.Owner(), service.UpdateBlockRequest{
				Target: service.Target{Ref: p.block}, Description: &description, Everywhere: new(p == me), Active: p == job,
			})
		}
		if err == nil && p.project != "" {
			_, err = s.SetRule(s.ctx, service.Owner(), service.RuleRequest{Folder: folderOf(p.project), Block: p.block})
		}
		return err
	}}
}

func grant(daysAgo float64, client string, right memory.Right, places ...place) event {
	return event{daysAgo, func(s *stage) (err error) {
		for i := 0; i < len(places) && err == nil; i++ {
			_, err = s.Grant(s.ctx, service.Owner(), service.GrantRequest{Target: service.Target{Ref: client}, Block: places[i].block, Right: right})
		}
		return err
	}}
}

func revoke(daysAgo float64, client string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := s.Revoke(s.ctx, service.Owner(), service.RevokeRequest{Target: service.Target{Ref: client}})
		return err
	}}
}

func set(daysAgo float64, key, value string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := s.Set(s.ctx, service.Owner(), service.SetRequest{Target: service.Target{Ref: key}, Value: value})
		return err
	}}
}
