// Package lists has the small helpers for slices, maps and errors that the standard library lacks.
package lists

import "cmp"

// Stretch returns up to limit members from offset on, and none if that is past the end.
func Stretch[T any](list []T, offset, limit int) []T {
	return list[min(offset, len(list)):min(offset+limit, len(list))]
}

// Find returns a pointer into list at the first match, or nil.
func Find[T any](list []T, matches func(*T) bool) *T {
	for i := range list {
		if matches(&list[i]) {
			return &list[i]
		}
	}
	return nil
}

// AddCounts adds each count of more to total.
func AddCounts(total, more map[string]int) {
	for key, count := range more {
		total[key] += count
	}
}

// OrEmpty makes a list encode as [] rather than null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Each stops at the first error, and returns it.
func Each[T any](list []T, do func(T) error) error {
	for _, member := range list {
		if err := do(member); err != nil {
			return err
		}
	}
	return nil
}

// Map returns what convert makes of each member, or its first error.
func Map[T, U any](list []T, convert func(T) (U, error)) (all []U, err error) {
	for _, member := range list {
		converted, err := convert(member)
		if err != nil {
			return nil, err
		}
		all = append(all, converted)
	}
	return all, nil
}

// SetIfGiven leaves field alone when given is nil.
func SetIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// FirstError returns the first that is not nil. Its arguments have all been evaluated, so it is for checks and reads, not for changes.
func FirstError(errs ...error) error {
	return cmp.Or(errs...)
}
