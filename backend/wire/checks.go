package wire

import (
	"errors"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"cairn/backend/memory"
)

// ErrInbox is the refusal to treat the inbox as any other Block.
func ErrInbox() error {
	return memory.Errorf(memory.Invalid,
		"The inbox only holds what is waiting to be sorted: it keeps its name, and no client reads or writes it.").
		WithHint("Sort it into other Blocks with `cairn inbox`.")
}

// ShellWord quotes a name for a command in a hint.
func ShellWord(name string) string {
	if strings.ContainsAny(name, " '\"$`\\&|;<>()*?[]{}#~!") {
		return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return name
}

// ErrNoSuchClient is for the owner, who may list them.
func ErrNoSuchClient(name string) error {
	return memory.Errorf(memory.NotFound, "There is no client named %q.", name).WithHint("`cairn clients` lists them.")
}

// CleanRef accepts an id as it is printed in a context.
func CleanRef(ref string) string { return strings.ToLower(strings.Trim(ref, "[] \t\n")) }

// ErrNoSuchID is the same for a record that is missing and for one that the caller may not see.
func ErrNoSuchID() error {
	return memory.Errorf(memory.NotFound, "No memory has that id.").WithHint("Recall or list memories to get their ids.")
}

// ErrAmbiguous lists the ids that a short one fits. The caller must be allowed to see them all.
func ErrAmbiguous(ids []string) error {
	return memory.Errorf(memory.Invalid, "That id fits more than one record.").WithHint("Use one of: %s.", strings.Join(ids, ", "))
}

// TooLarge takes what as the subject of a sentence, and leaves the hint to its caller.
func TooLarge(what string, size, limit int) *memory.Error {
	return memory.Errorf(memory.TooLarge, "%s can take %s, and this is %s.",
		what, humanize.IBytes(uint64(limit)), humanize.IBytes(uint64(size)))
}

// MessageOf returns what went wrong, without the advice.
func MessageOf(err error) string {
	if known, ok := errors.AsType[*memory.Error](err); ok {
		return known.Message
	}
	return err.Error()
}

// CheckLimit accepts 0, which asks for the whole list.
func CheckLimit(limit int) error {
	if limit < 0 {
		return memory.Errorf(memory.Invalid, "The limit cannot be negative.").WithHint("Give a number above 0, or none for the whole list.")
	}
	return nil
}

// ErrBadCursor tells the caller to start its list again.
func ErrBadCursor() error {
	return memory.Errorf(memory.Invalid, "That cursor does not belong to this list.").WithHint("Start again without one.")
}

// ErrStopping ends a wait that the service will not finish.
func ErrStopping() error {
	return memory.Errorf(memory.Unavailable, "The service is stopping.").WithHint("Try again: the next call starts it.")
}

// OneOf refuses any other value, and lists those that are allowed.
func OneOf[T ~string](what string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, choice := range allowed {
		names[i] = string(choice)
	}
	return memory.Errorf(memory.Invalid, "%q is not a %s.", memory.Head(string(value), memory.MaxNameRunes), what).
		WithHint("Use one of: %s.", strings.Join(names, ", "))
}

// InRange refuses a value outside the bounds, which are included, and NaN.
func InRange[T int | float64](what string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return memory.Errorf(memory.Invalid, "The %s cannot be %v.", what, value).WithHint("Choose a number from %v to %v.", least, most)
}

// ParseType accepts any case, and gives Fact for none.
func ParseType(name memory.Type) (memory.Type, error) {
	if name = memory.Type(memory.NameKey(string(name))); name == "" {
		return memory.Fact, nil
	}
	return name, OneOf("type of memory", name, memory.Types...)
}
