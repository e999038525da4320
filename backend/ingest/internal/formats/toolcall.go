package formats

import (
	"cmp"
	"iter"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"cairn/backend/episode"
)

// A toolCall is what an episode keeps of a call: no content of a file. It is empty for a tool that only reads.
type toolCall struct {
	command, why string
	files        []episode.Step
	plan         episode.Step
	// asks marks a question to the user.
	asks bool
}

func (c toolCall) matters() bool {
	return c.command != "" || len(c.files) > 0 || c.plan.Verb != "" || c.asks
}

// A toolResult is what came of a call. outcome is Ran, Failed, Started or Declined.
type toolResult struct {
	outcome episode.Verb
	output  string
	// created says that the file was not there before.
	created bool
}

const taskBytes = 160

// callOf reads a call by its tool's name. No two clients use one name for different things.
func callOf(name string, input object) (call toolCall) {
	text := func(members ...string) string { return strings.Clone(input.str(members...)) }
	switch name {
	case "Bash", "PowerShell":
		call.command, call.why = text("command"), text("description")
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		if file := text("file_path", "notebook_path"); file != "" {
			call.files = []episode.Step{{Verb: episode.Changed, Text: file}}
		}
	case "TodoWrite":
		call.plan = openTasks(input.get("todos"))
	case "TaskCreate":
		call.plan = episode.Step{Verb: episode.TaskAdded, Text: episode.Shorten(text("subject"), taskBytes)}
	case "TaskUpdate":
		if finished(input.str("status")) {
			call.plan = episode.Step{Verb: episode.TaskDone, Text: "#" + episode.Shorten(text("taskId"), taskBytes)}
		}
	}
	return call
}

func finished(status string) bool { return listed("completed cancelled deleted", status) }

// openTasks reads a whole list of things to do.
func openTasks(list gjson.Result) episode.Step {
	const most = 12
	var open []string
	for item := range items(list) {
		if task := objectOf(item); !finished(task.str("status")) && len(open) < most {
			open = append(open, episode.Shorten(task.str("content", "step", "description"), taskBytes))
		}
	}
	return episode.Step{Verb: episode.ToDo, Text: cmp.Or(strings.Join(open, episode.Between), episode.NothingToDo)}
}

var taskNumber = regexp.MustCompile(`#\d+`)

// steps returns what the call did. An edit that failed or was declined did nothing.
func (c toolCall) steps(result toolResult) []episode.Step {
	switch {
	case c.command != "":
		return episode.Command{Line: c.command, Why: c.why, Verb: result.outcome, Output: result.output}.Steps()
	case result.outcome == episode.Failed || result.outcome == episode.Declined:
		return nil
	case c.plan.Verb == episode.TaskAdded:
		c.plan.Text = strings.TrimSpace(taskNumber.FindString(result.output) + " " + c.plan.Text)
		return []episode.Step{c.plan}
	case c.plan.Verb != "":
		return []episode.Step{c.plan}
	case result.created && len(c.files) == 1:
		c.files[0].Verb = episode.Created
	}
	return c.files
}

// blocksOfType yields some of the blocks of a message's content. Each is good until the next.
func blocksOfType(content gjson.Result, kind string) iter.Seq[object] {
	return func(yield func(object) bool) {
		if !content.IsArray() {
			return
		}
		var block object
		for item := range items(content) {
			if block.load(item); block.str("type") == kind && !yield(block) {
				return
			}
		}
	}
}
