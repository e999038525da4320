package service

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"cairn/backend/memory"
)

// A client exchanges a Block as JSON Lines in the call itself, never by a path, and with no more rights than it has for one memory.

const (
	exchangePage     = 200
	maxExchangeLines = 1000
)

// An exchangeLine has the fields of a bundle's memories.jsonl that a client may both read and write.
type exchangeLine struct {
	ID         memory.ID         `json:"id,omitempty"`
	Text       string            `json:"text"`
	Type       memory.Type       `json:"type,omitempty"`
	State      memory.State      `json:"state,omitempty"`
	Tags       []string          `json:"tags,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Scope      memory.Scope      `json:"scope,omitzero"`
	Confidence *float64          `json:"confidence,omitempty"`
	Importance *float64          `json:"importance,omitempty"`
	ValidFrom  time.Time         `json:"valid_from,omitzero"`
	ExpiresAt  time.Time         `json:"expires_at,omitzero"`
}

// An ExportBlockRequest asks for a page of one Block.
type ExportBlockRequest struct {
	Block string `query:"block"`
	// Limit defaults to 200.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A BlockExport is a page of the current memories that the caller may read.
type BlockExport struct {
	Block    string `json:"block"`
	Memories int    `json:"memories"`
	// Lines are JSON Lines, which ImportBlock takes.
	Lines string `json:"lines"`
	Next  string `json:"next,omitempty"`

	sources []memory.ID
}

// ExportBlock gives what List would, in a form that can be imported.
func (s *Service) ExportBlock(ctx context.Context, caller Caller, req ExportBlockRequest) (BlockExport, error) {
	if req.Limit == 0 {
		req.Limit = exchangePage
	}
	list, err := s.List(ctx, caller, ListRequest{Block: req.Block, Limit: min(req.Limit, maxExchangeLines), Cursor: req.Cursor})
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	list.Memories = slices.DeleteFunc(list.Memories, func(m MemoryInfo) bool { return m.Memory.IsSealed() })
	var sources []memory.ID
	for _, m := range list.Memories {
		sources = append(sources, m.ID)
		err = firstError(err, encoder.Encode(exchangeLine{m.ID, m.Text, m.Type, "", m.Tags, m.Metadata, m.Scope, &m.Confidence, &m.Importance, m.ValidFrom, m.ExpiresAt}))
	}
	return BlockExport{list.Block, len(list.Memories), lines.String(), list.Next, sources}, err
}

// An ImportBlockRequest offers up to 1,000 memories for one Block.
type ImportBlockRequest struct {
	Block string `json:"block,omitempty"`
	// Lines are JSON Lines, from ExportBlock or a bundle's memories.jsonl. Each needs only its text.
	Lines string `json:"lines"`
}

// A BlockImport is the result of ImportBlock.
type BlockImport struct {
	Block string `json:"block"`
	Added int    `json:"added"`
	// Known counts what the Block has or has had, and the lines that were not current.
	Known    int      `json:"known"`
	Redacted []string `json:"redacted,omitempty"`
}

// ImportBlock stores memories as the caller's own writes, with new ids and outside core, all of them or none.
func (s *Service) ImportBlock(ctx context.Context, caller Caller, req ImportBlockRequest) (done BlockImport, err error) {
	err = s.change(ctx, caller, func(e *edit) error {
		block, err := e.block(req.Block, memory.Write)
		if err != nil {
			return err
		}
		lines, err := parseExchange(req.Lines)
		in := intakeFor(block)
		for i := 0; i < len(lines) && err == nil; i++ {
			var added bool
			if added, err = e.importLine(block, in, lines[i]); added {
				done.Added++
			}
		}
		done.Block, done.Known, done.Redacted = block.Name, len(lines)-done.Added, in.kinds()
		return err
	})
	return done, err
}

func parseExchange(text string) (lines []exchangeLine, err error) {
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		var parsed exchangeLine
		switch number++; {
		case strings.TrimSpace(line) == "":
		case len(lines) == maxExchangeLines:
			return nil, memory.Errorf(memory.TooLarge, "Nothing was stored: one call can import %d memories.", maxExchangeLines).WithHint("Send them in parts.")
		case json.Unmarshal([]byte(line), &parsed) != nil:
			return nil, memory.Errorf(memory.Invalid, "Nothing was stored: line %d is not a memory in JSON.", number).
				WithHint(`Give one object a line, such as {"text": "We chose Postgres"}.`)
		default:
			lines = append(lines, parsed)
		}
	}
	if len(lines) == 0 {
		err = memory.Errorf(memory.Invalid, "There is nothing to import.").WithHint("Give one JSON object a line, each with a text.")
	}
	return lines, err
}

// importLine counts as known only what the caller may see, so that the answer tells nothing of the rest.
func (e *edit) importLine(block *memory.Block, in *intake, line exchangeLine) (added bool, err error) {
	if line.State != "" && line.State != memory.Current {
		return false, nil
	}
	m, err := e.draft(block, in, RememberRequest{
		Text: line.Text, Type: line.Type, Tags: line.Tags, Metadata: line.Metadata, Scope: line.Scope,
		Confidence: line.Confidence, Importance: line.Importance, ValidFrom: line.ValidFrom, ExpiresAt: line.ExpiresAt,
	})
	if err != nil {
		return false, err
	}
	erased, erasedErr := e.StatementErased(m.Text)
	said, err := e.EverSaid(block.ID, m.Text)
	known := slices.ContainsFunc(said, func(other memory.Memory) bool {
		return e.sees(&other) && (other.Scope == m.Scope || other.State == memory.Forgotten)
	})
	if err := firstError(erasedErr, err); err != nil || erased || known {
		return false, err
	}
	return true, e.save(m, memory.Added, "")
}
