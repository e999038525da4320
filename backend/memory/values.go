package memory

import "bytes"

// ErrTooManyValues is CheckValues' refusal.
var ErrTooManyValues = Errorf(TooLarge, "One request can have %d JSON values.", MaxRequestValues).WithHint("Send it in parts.")

// CheckValues refuses JSON of too many values before it is decoded, since three bytes of it can then take hundreds.
func CheckValues(document []byte) error {
	count := func(marks string) int { return bytes.Count(document, []byte(marks)) }
	if count(",")+count("[")+count("{") <= MaxRequestValues {
		return nil
	}
	values, quoted := 0, false
	for i := 0; i < len(document); i++ {
		switch document[i] {
		case '\\':
			i++
		case '"':
			quoted = !quoted
		case ',', '[', '{':
			if !quoted {
				values++
			}
		}
		if values > MaxRequestValues {
			return ErrTooManyValues
		}
	}
	return nil
}
