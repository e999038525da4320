package formats

import (
	"path"
	"slices"
	"strconv"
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

// A workLog gives out a conversation's turns in order. It gathers the steps between two messages into one turn. That turn
// only ever grows at its end, and is keyed by its first step, so a later reading of a longer file extends what was stored.
type workLog struct {
	give func(turn memory.Turn, line int)
	// request is the key of the prompt that is being answered.
	request string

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

// say gives a message, after the work that came before it.
func (w *workLog) say(turn memory.Turn, line int) {
	if blank(turn.Text) {
		return
	}
	if w.flush(); turn.Role == memory.User {
		w.request = turn.Key
	}
	w.give(turn, line)
}

// interject gives words that came in the middle of the work, and start no request of their own.
func (w *workLog) interject(turn memory.Turn) {
	if !blank(turn.Text) {
		w.flush()
		turn.Request = w.request
		w.give(turn, 0)
	}
}

// add takes what came of a call in the conversation's folder. at has the id, key, time and branch of the call,
// and in Folders the working folder if that was another.
func (w *workLog) add(at memory.Turn, folder string, done deed) {
	for _, step := range done.steps {
		w.addStep(at, folder, done.folder, step)
	}
	for i, remark := range done.remarks {
		turn, key := at, at.Key+"/"+strconv.Itoa(i+1)
		turn.Key, turn.Role, turn.Text = key+"?", memory.Assistant, remark.question
		w.interject(turn)
		turn.Key, turn.Role, turn.Text = key, memory.User, strings.TrimSpace(remark.answer)
		w.interject(turn)
	}
	if len(w.lines) >= maxSteps {
		w.flush()
	}
}

// addStep keeps a path relative to the conversation's folder, if it is in it. within is the folder that the call named, if any.
func (w *workLog) addStep(at memory.Turn, folder, within string, step episode.Step) {
	if len(w.lines) == 0 {
		w.turn = memory.Turn{ID: at.ID, Key: "work/" + at.Key, Role: memory.Assistant, Work: true, Time: at.Time, Branch: at.Branch}
	}
	cwd := folder
	for _, place := range at.Folders {
		cwd = place
		w.visit(cwd, folder)
	}
	if within != "" {
		cwd = pathFrom(cwd, within)
		w.visit(cwd, folder)
	}
	if step.Verb.Edits() {
		step.Text = pathFrom(cwd, step.Text)
		if w.visit(path.Dir(step.Text), folder); folder != "" {
			step.Text = strings.TrimPrefix(step.Text, slashed(folder)+"/")
		}
		step.Text = episode.Shorten(step.Text, pathBytes)
	}
	// A file is mostly edited several times in a row.
	if line := step.String(); len(w.lines) == 0 || !step.Verb.Edits() || w.lines[len(w.lines)-1] != line {
		w.lines = append(w.lines, line)
	}
}

func (w *workLog) visit(place, folder string) {
	if isAbsolute(place) && slashed(place) != slashed(folder) && !slices.Contains(w.turn.Folders, place) {
		w.turn.Folders = append(w.turn.Folders, strings.Clone(place))
	}
}

// flush gives the work so far, and starts the next turn of it.
func (w *workLog) flush() {
	if len(w.lines) > 0 {
		turn := w.turn
		turn.Text, turn.Request = strings.Join(w.lines, "\n"), w.request
		w.turn, w.lines = memory.Turn{}, nil
		w.give(turn, 0)
	}
}

// elsewhere returns the Folders of a turn that took place in cwd.
func elsewhere(cwd, folder string) []string {
	if cwd == "" || cwd == folder {
		return nil
	}
	return []string{cwd}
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
