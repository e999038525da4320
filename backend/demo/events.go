package demo

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"cairn/backend/app"
	"cairn/backend/episode"
	"cairn/backend/features/blocks"
	"cairn/backend/features/clients"
	"cairn/backend/features/config"
	"cairn/backend/features/graph"
	"cairn/backend/features/history"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// The clients. The owner has no name.
const (
	owner   = ""
	code    = "claude-code"
	cursor  = "cursor"
	desktop = "claude-desktop"
	codex   = "codex"
)

func caller(client string) wire.Caller {
	if client == owner {
		return wire.Owner()
	}
	return wire.Caller{Client: client}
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
	wire.RememberRequest
	key string
}

func known(key string) detail { return func(_ *stage, m *statement) { m.key = key } }

func tagged(tags ...string) detail { return func(_ *stage, m *statement) { m.Tags = tags } }

func pinned(_ *stage, m *statement) { m.Pinned = true }

func inCore(label string) detail {
	return func(_ *stage, m *statement) { m.Core, m.Label, m.Priority = true, label, 10 }
}

func replacing(key string) detail {
	return func(s *stage, m *statement) { m.Replaces = string(s.ids[key]) }
}

func (p place) remember(daysAgo float64, by string, kind memory.Type, text string, details ...detail) event {
	return event{daysAgo, func(s *stage) error {
		m := statement{RememberRequest: wire.RememberRequest{Block: p.block, Type: kind, Text: text}}
		for _, apply := range details {
			apply(s, &m)
		}
		done, err := app.Feature[*memories.Service](s.App).Remember(s.ctx, caller(by), m.RememberRequest)
		s.ids[m.key] = done.ID
		return err
	}}
}

func edit(daysAgo float64, by, key, text string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := app.Feature[*memories.Service](s.App).Update(s.ctx, caller(by), wire.UpdateRequest{Target: s.target(key), Text: &text})
		return err
	}}
}

func forget(daysAgo float64, key string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := app.Feature[*memories.Service](s.App).Forget(s.ctx, wire.Owner(), s.target(key))
		return err
	}}
}

func link(daysAgo float64, from string, kind memory.LinkType, to string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := app.Feature[*graph.Service](s.App).Link(s.ctx, wire.Owner(),
			wire.LinkRequest{From: string(s.ids[from]), To: string(s.ids[to]), Type: kind})
		return err
	}}
}

func (s *stage) target(key string) wire.Target { return wire.Target{Ref: string(s.ids[key])} }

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
		run, err := app.Feature[*history.Service](s.App).BeginIngest(s.ctx, wire.Owner(),
			wire.IngestOptions{Block: p.block, Label: format, Automatic: true})
		if err != nil {
			return err
		}
		defer run.End()
		return run.Put(s.ctx, memory.Batch{Transcripts: []memory.Transcript{transcript}})
	}}
}

func (p place) ask(daysAgo float64, client, query string) event {
	return event{daysAgo, func(s *stage) error {
		found, err := app.Feature[*search.Service](s.App).Recall(s.ctx, caller(client),
			wire.RecallRequest{Query: query, Blocks: []string{p.block, me.block}, Budget: 300})
		s.NoteGiven(caller(client), found)
		return err
	}}
}

func (p place) create(daysAgo float64, description string) event {
	return event{daysAgo, func(s *stage) (err error) {
		if p.block != memory.FirstBlock {
			_, err = app.Feature[*blocks.Service](s.App).CreateBlock(s.ctx, wire.Owner(), wire.CreateBlockRequest{Name: p.block})
		}
		if err == nil {
			_, err = app.Feature[*blocks.Service](s.App).UpdateBlock(s.ctx, wire.Owner(), wire.UpdateBlockRequest{
				Target: wire.Target{Ref: p.block}, Description: &description, Everywhere: new(p == me), Active: p == job,
			})
		}
		if err == nil && p.project != "" {
			_, err = app.Feature[*history.Service](s.App).SetRule(s.ctx, wire.Owner(),
				wire.RuleRequest{Folder: folderOf(p.project), Block: p.block})
		}
		return err
	}}
}

func grant(daysAgo float64, client string, right memory.Right, places ...place) event {
	return event{daysAgo, func(s *stage) error {
		return lists.Each(places, func(p place) error {
			req := wire.GrantRequest{Target: wire.Target{Ref: client}, Block: p.block, Right: right}
			_, err := app.Feature[*clients.Service](s.App).Grant(s.ctx, wire.Owner(), req)
			return err
		})
	}}
}

func revoke(daysAgo float64, client string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := app.Feature[*clients.Service](s.App).Revoke(s.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{Ref: client}})
		return err
	}}
}

func set(daysAgo float64, key, value string) event {
	return event{daysAgo, func(s *stage) error {
		_, err := app.Feature[*config.Service](s.App).Set(s.ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{Ref: key}, Value: value})
		return err
	}}
}
