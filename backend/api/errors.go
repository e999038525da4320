package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"cairn/backend/home"
	"cairn/backend/memory"
)

var statusOfCode = map[memory.Code]int{
	memory.Invalid:     http.StatusBadRequest,
	memory.TooLarge:    http.StatusRequestEntityTooLarge,
	memory.NotFound:    http.StatusNotFound,
	memory.Exists:      http.StatusConflict,
	memory.Denied:      http.StatusForbidden,
	memory.Locked:      http.StatusLocked,
	memory.Damaged:     http.StatusInternalServerError,
	memory.Unavailable: http.StatusServiceUnavailable,
	memory.Internal:    http.StatusInternalServerError,
}

// A Failure is the body of every response that is not a success.
type Failure struct {
	Code    memory.Code `json:"code"`
	Message string      `json:"message"`
	// Hint is the next step.
	Hint string `json:"hint,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

// GetStatus implements huma.StatusError.
func (f *Failure) GetStatus() int { return statusOfCode[f.Code] }

const freeSpace = "Free some disk space, then try again."

// FailureOf returns what a caller is told of err.
func FailureOf(err error) *Failure {
	known, ok := errors.AsType[*memory.Error](err)
	switch full := home.IsFull(err); {
	case full && !ok:
		return &Failure{memory.Unavailable, "Cairn could not write: " + err.Error() + ".", freeSpace}
	case full && !strings.HasPrefix(known.Hint, "Free "):
		return &Failure{known.Code, known.Message, strings.TrimSpace(freeSpace + " " + known.Hint)}
	case ok:
		return &Failure{known.Code, known.Message, known.Hint}
	}
	if errors.Is(err, context.Canceled) {
		return &Failure{memory.Unavailable, "The service was stopped during the call.", "Try again: the next call starts it."}
	}
	return &Failure{
		memory.Internal, "Something went wrong in Cairn: " + err.Error() + ".", "Try again. If it goes on, `cairn doctor` may say why.",
	}
}

// WriteError answers a request with err.
func WriteError(w http.ResponseWriter, err error) {
	WriteErrorAs(w, FailureOf(err).GetStatus(), err)
}

// WriteErrorAs is WriteError with a status that says more than err's code.
func WriteErrorAs(w http.ResponseWriter, status int, err error) { WriteJSON(w, status, FailureOf(err)) }

// WriteJSON sends a whole answer.
func WriteJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}

// RequestFailure words huma's own refusals like the service's, without repeating the values sent.
func RequestFailure(status int, message string, causes ...error) huma.StatusError {
	if status == http.StatusRequestEntityTooLarge {
		return FailureOf(ErrRequestTooLarge())
	}
	var details []string
	for _, cause := range causes[:min(len(causes), 5)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			if detail.Message == memory.ErrTooManyValues.Error() { // huma keeps only an error's text
				return FailureOf(memory.ErrTooManyValues)
			}
			details = append(details, detail.Location+": "+detail.Message)
		}
	}
	if len(details) > 0 {
		message = strings.Join(details, "; ")
	}
	if status >= http.StatusInternalServerError {
		return FailureOf(errors.New(message))
	}
	return &Failure{memory.Invalid, "The request is not valid (" + message + ").", "Correct it, and send it again."}
}

// ErrRequestTooLarge refuses a body over memory.MaxRequestBytes.
func ErrRequestTooLarge() error {
	return memory.Errorf(memory.TooLarge, "One request can take %d MiB.", memory.MaxRequestBytes>>20).WithHint("Send it in parts.")
}
