package memory

import (
	"errors"
	"fmt"
)

// A Code says what kind of failure an Error is. Codes are part of the API.
type Code string

// The codes.
const (
	Invalid     Code = "invalid"
	TooLarge    Code = "too_large"
	NotFound    Code = "not_found"
	Exists      Code = "exists"
	Denied      Code = "denied"
	Locked      Code = "locked"
	Damaged     Code = "damaged"
	Unavailable Code = "unavailable"
	Internal    Code = "internal"
)

// An Error is a failure that a person can act on. It never holds remembered text.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Hint is the next step.
	Hint string `json:"hint,omitempty"`

	cause error
}

// Errorf makes an Error whose message is a full sentence. A %w verb records the cause.
func Errorf(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// WithHint adds the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return e.Message
	}
	return e.Message + " " + e.Hint
}

func (e *Error) Unwrap() error { return e.cause }

// CodeOf returns the code of err: empty for nil, Internal for an error that has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}
