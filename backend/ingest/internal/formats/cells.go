package formats

import "strings"

// A splitter makes rows of cells from lines of CSV. Unlike encoding/csv it recovers from a quote
// that is never closed: that line alone is bad, and those after it are read again.
type splitter struct {
	separator string
	row       func(cells []string, line int)
	bad       func(line int)

	// The row so far, while a quoted cell runs over lines.
	cells []string
	cell  strings.Builder
	lines []string
	first int
}

func (s *splitter) take(line string, number int) {
	queue := []string{line}
	for len(queue) > 0 {
		if len(s.lines) == 0 {
			s.first = number
		}
		s.lines = append(s.lines, queue[0])
		queue = queue[1:]
		number++
		switch done, sound := s.split(s.lines[len(s.lines)-1]); {
		case !sound || s.cell.Len() > maxLineBytes || len(s.lines) > maxRowLines:
			queue, number = append(s.giveUp(), queue...), s.first+1
		case done:
			s.row(s.cells, s.first)
			s.cells, s.lines = nil, nil
		}
	}
}

// giveUp reports the open row's first line and returns its others.
func (s *splitter) giveUp() []string {
	rest := s.lines[1:]
	s.bad(s.first)
	s.cells, s.lines = nil, nil
	s.cell.Reset()
	return rest
}

func (s *splitter) finish() {
	for len(s.lines) > 0 {
		second := s.first + 1
		for i, line := range s.giveUp() {
			s.take(line, second+i)
		}
	}
}

const (
	maxCells    = 1024
	maxRowLines = 100_000
)

// split adds a line's cells to the row. The row is not done if the line ends inside quotes.
func (s *splitter) split(line string) (done, sound bool) {
	for continued, more := len(s.lines) > 1, true; more && len(s.cells) < maxCells; continued = false {
		inside, quoted := line, continued
		if !continued {
			inside, quoted = strings.CutPrefix(strings.TrimLeft(line, " "), `"`)
		}
		if quoted {
			rest, closed := s.unquote(inside)
			if !closed {
				s.cell.WriteByte('\n')
				return false, true
			}
			text := s.cell.String()
			s.cell.Reset()
			if stray, after, found := strings.Cut(rest, s.separator); blank(stray) {
				s.cells, line, more = append(s.cells, text), after, found
				continue
			} else if continued {
				return false, false
			}
		}
		var text string
		text, line, more = strings.Cut(line, s.separator)
		s.cells = append(s.cells, text)
	}
	return true, true
}

// unquote copies quoted text into the cell, and returns what follows the closing quote.
func (s *splitter) unquote(text string) (rest string, closed bool) {
	for {
		before, after, found := strings.Cut(text, `"`)
		s.cell.WriteString(before)
		if !found || !strings.HasPrefix(after, `"`) {
			return after, found
		}
		s.cell.WriteByte('"')
		text = after[1:]
	}
}
