package memories

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	linesPerPage = 200
	maxLines     = 1000
)

// A memoryLine has the fields of a bundle's memories.jsonl that a client may both read and write.
type memoryLine struct {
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

// ExportBlock gives what List would, in a form that can be imported.
func (s *Service) ExportBlock(ctx context.Context, caller wire.Caller, req wire.ExportBlockRequest) (wire.BlockExport, error) {
	limit := min(cmp.Or(req.Limit, linesPerPage), maxLines)
	list, err := s.List(ctx, caller, wire.ListRequest{Block: req.Block, Limit: limit, Cursor: req.Cursor})
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	list.Memories = slices.DeleteFunc(list.Memories, func(m wire.MemoryInfo) bool { return m.Memory.IsSealed() })
	var sources []memory.ID
	for _, m := range list.Memories {
		sources = append(sources, m.ID)
		line := memoryLine{m.ID, m.Text, m.Type, "", m.Tags, m.Metadata, m.Scope, &m.Confidence, &m.Importance, m.ValidFrom, m.ExpiresAt}
		if err := encoder.Encode(line); err != nil {
			return wire.BlockExport{}, err
		}
	}
	return wire.BlockExport{Block: list.Block, Memories: len(list.Memories), Lines: lines.String(), Next: list.Next, Sources: sources}, err
}

// ImportBlock stores memories as the caller's own writes, with new ids and outside core, all of them or none.
func (s *Service) ImportBlock(ctx context.Context, caller wire.Caller, req wire.ImportBlockRequest) (done wire.BlockImport, err error) {
	err = s.Write(ctx, caller, func(w *core.Writer) error {
		block, err := w.Block(req.Block, memory.Write)
		if err != nil {
			return err
		}
		lines, err := parseLines(req.Lines)
		if err != nil {
			return err
		}
		in := intake.For(block)
		for _, line := range lines {
			if added, err := importLine(w, block, in, line); err != nil {
				return err
			} else if added {
				done.Added++
			}
		}
		w.Undoable("Imported", english.Plural(done.Added, "memory", "memories"), "into", strconv.Quote(block.Name))
		done.Block, done.Known, done.Redacted = block.Name, len(lines)-done.Added, in.Kinds()
		return nil
	})
	return done, err
}

func parseLines(text string) (lines []memoryLine, err error) {
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		var parsed memoryLine
		switch number++; {
		case strings.TrimSpace(line) == "":
		case len(lines) == maxLines:
			return nil, memory.Errorf(memory.TooLarge, "Nothing was stored: one call can import %d memories.", maxLines).
				WithHint("Send them in parts.")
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
func importLine(w *core.Writer, block *memory.Block, in *intake.Intake, line memoryLine) (added bool, err error) {
	if line.State != "" && line.State != memory.Current {
		return false, nil
	}
	m, err := w.Draft(block, in, wire.RememberRequest{
		Text: line.Text, Type: line.Type, Tags: line.Tags, Metadata: line.Metadata, Scope: line.Scope,
		Confidence: line.Confidence, Importance: line.Importance, ValidFrom: line.ValidFrom, ExpiresAt: line.ExpiresAt,
	})
	if err != nil {
		return false, err
	}
	erased, erasedErr := w.StatementErased(m.Text)
	said, err := w.EverSaid(block.ID, m.Text)
	known := slices.ContainsFunc(said, func(other memory.Memory) bool {
		return w.Sees(&other) && (other.Scope == m.Scope || other.State == memory.Forgotten)
	})
	if err := lists.FirstError(erasedErr, err); err != nil || erased || known {
		return false, err
	}
	return true, w.Save(m, memory.Added, "")
}
