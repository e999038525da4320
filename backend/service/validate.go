package service

import (
	"slices"
	"strings"

	"cairn/backend/memory"
)

func setIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func oneOf[T ~string](what string, value T, allowed ...T) error {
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

func inRange[T int | float64](what string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return memory.Errorf(memory.Invalid, "The %s cannot be %v.", what, value).WithHint("Choose a number from %v to %v.", least, most)
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// parseType accepts any case, and gives Fact for none.
func parseType(name memory.Type) (memory.Type, error) {
	if name = memory.Type(memory.NameKey(string(name))); name == "" {
		return memory.Fact, nil
	}
	return name, oneOf("type of memory", name, memory.Types...)
}
