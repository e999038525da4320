// Package episode words what a coding agent did: its commands with their outcome, the files that it changed and its commits.
//
// Steps are stored as the text of a message, a line each. So whatever redacts, withholds, erases, exports or syncs
// a message does the same to them, with no code of its own.
package episode

import (
	"iter"
	"strings"
)

// A Verb says what kind of step a line tells of. The verbs are stored, so none may be reworded.
type Verb string

// The verbs.
const (
	Ran    Verb = "Ran"
	Failed Verb = "Failed"
	// Started is for a command whose outcome the transcript does not give.
	Started    Verb = "Started"
	Declined   Verb = "Declined by the user"
	UserRan    Verb = "Ran by the user"
	UserFailed Verb = "Failed for the user"

	Changed Verb = "Changed"
	Created Verb = "Created"
	Removed Verb = "Removed"

	Committed Verb = "Committed"
	Proposed  Verb = "Opened pull request"

	// ToDo lists all that is open. TaskAdded and TaskDone are for a list that is kept an entry at a time.
	ToDo      Verb = "To do"
	TaskAdded Verb = "Task added"
	TaskDone  Verb = "Task done"
)

const (
	afterVerb   = ": "
	beforeWhy   = "  # "
	beforeError = " → "
	// Between separates the errors of a command, and the entries of a list.
	Between = " ¦ "
	// NothingToDo is the text of a ToDo step whose list is finished.
	NothingToDo = "nothing"
)

// A Step is one thing that was done.
type Step struct {
	Verb Verb
	// Text is the command, the path or the message.
	Text string
	// Why is what the agent said that a command was for, and Errors are the telling lines of its failure.
	Why, Errors string
}

// String returns the step's line.
func (s Step) String() string {
	line := string(s.Verb) + afterVerb + s.Text
	if s.Why != "" {
		line += beforeWhy + s.Why
	}
	if s.Errors != "" {
		line += beforeError + s.Errors
	}
	return line
}

// VerbOf returns the verb of a text's first line. A line that has lost its start to forgetting has no known one.
func VerbOf(text string) Verb {
	verb, _, _ := strings.Cut(text[:min(len(text), len(Declined)+len(afterVerb))], afterVerb)
	return Verb(verb)
}

// Steps reads the lines of a stored text.
func Steps(text string) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for line := range strings.Lines(text) {
			verb, rest, found := strings.Cut(strings.TrimSpace(line), afterVerb)
			if !found {
				continue
			}
			step := Step{Verb: Verb(verb), Text: rest}
			if step.Verb.Fails() {
				step.Text, step.Errors, _ = strings.Cut(step.Text, beforeError)
			}
			if step.Verb.Runs() {
				step.Text, step.Why, _ = strings.Cut(step.Text, beforeWhy)
			}
			if !yield(step) {
				return
			}
		}
	}
}

// Succeeds reports whether the step is a command that is known to have worked.
func (v Verb) Succeeds() bool { return v == Ran || v == UserRan }

// Fails reports whether the step is a command that is known to have failed.
func (v Verb) Fails() bool { return v == Failed || v == UserFailed }

// Runs reports whether the step is a command, whatever came of it.
func (v Verb) Runs() bool { return v.Succeeds() || v.Fails() || v == Started || v == Declined }

// Edits reports whether the step names a file.
func (v Verb) Edits() bool { return v == Changed || v == Created || v == Removed }

// Plans reports whether the step is about the agent's list of things to do.
func (v Verb) Plans() bool { return v == ToDo || v == TaskAdded || v == TaskDone }
