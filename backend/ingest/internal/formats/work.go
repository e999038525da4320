package formats

import (
	"path"
	"slices"
	"strings"

	"cairn/backend/episode"
	"cairn/backend/memory"
)

const (
	// maxSteps ends a turn of work, so that each step of it can be a passage of its own.
	maxSteps = 40
	// maxOpenCalls bounds what a transcript without results can make the reader hold.
	maxOpenCalls = 1000
	pathBytes    = 1000
)

// A workLog gathers the steps between two messages into one turn. That turn only ever grows at its end, and is
// keyed by its first step, so a later reading of a longer file extends what an earlier one stored.
type workLog struct {
	turn  memory.Turn
	lines []string
	open  map[string]toolCall
}

// begin holds a call until its result comes.
func (w *workLog) begin(id string, call toolCall) {
	if w.open == nil {
		w.open = map[string]toolCall{}
	}
	if call.matters() && len(w.open) < maxOpenCalls {
		w.open[strings.Clone(id)] = call
	}
}

// end returns the call with this id, or one that does not matter.
func (w *workLog) end(id string) toolCall {
	call := w.open[id]
	delete(w.open, id)
	return call
}

func (w *workLog) abandonCalls() { clear(w.open) }

func (w *workLog) idle() bool { return len(w.lines)+len(w.open) == 0 }

// add appends steps that were taken in the folder cwd, and reports whether the turn is full. at has the id, key, time and
// branch that the turn gets if these are its first. Paths are kept relative to the conversation's folder where they are in it.
func (w *workLog) add(at memory.Turn, folder, cwd string, steps []episode.Step) (full bool) {
	for _, step := range steps {
		if len(w.lines) == 0 {
			w.turn = memory.Turn{ID: at.ID, Key: "work/" + at.Key, Role: memory.Assistant, Work: true, Time: at.Time, Branch: at.Branch}
		}
		w.visit(cwd, folder)
		if step.Verb.Edits() {
			file := pathFrom(cwd, step.Text)
			w.visit(path.Dir(file), folder)
			step.Text = episode.Shorten(strings.TrimPrefix(file, slashed(folder)+"/"), pathBytes)
		}
		// A file is mostly edited several times in a row.
		if line := step.String(); len(w.lines) == 0 || !step.Verb.Edits() || w.lines[len(w.lines)-1] != line {
			w.lines = append(w.lines, line)
		}
	}
	return len(w.lines) >= maxSteps
}

func (w *workLog) visit(place, folder string) {
	if isAbsolute(place) && slashed(place) != slashed(folder) && !slices.Contains(w.turn.Folders, place) {
		w.turn.Folders = append(w.turn.Folders, strings.Clone(place))
	}
}

// take returns the turn so far, if there is one, and starts the next.
func (w *workLog) take() (memory.Turn, bool) {
	turn := w.turn
	turn.Text = strings.Join(w.lines, "\n")
	w.turn, w.lines = memory.Turn{}, nil
	return turn, turn.Text != ""
}

// These read the paths of any system, since a transcript may come from another.

func slashed(name string) string { return strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), "/") }

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 2 && name[1] == ':'
}

func pathFrom(folder, name string) string {
	if name = slashed(name); isAbsolute(name) || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return path.Join(slashed(folder), name)
}
