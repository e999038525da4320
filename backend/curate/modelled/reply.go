package modelled

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrBadReply is wrapped by the error for a reply that is not the JSON asked for. No error quotes a reply.
var ErrBadReply = errors.New("the model's reply is not the JSON asked for")

func decodeReply(text string, answer object, into any) error {
	raw, err := lastObject(text)
	if err != nil {
		return fmt.Errorf("%w: it %w", ErrBadReply, err)
	}
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return fmt.Errorf("%w: it has a number out of range", ErrBadReply)
	}
	if err := answer.check(value); err != nil {
		return fmt.Errorf("%w: it %w", ErrBadReply, err)
	}
	if json.Unmarshal(raw, into) != nil {
		return fmt.Errorf("%w: it has a value of the wrong kind", ErrBadReply)
	}
	return nil
}

// lastObject finds the answer among thoughts, prose and code fences. An earlier object is a draft, so it never stands
// in for a final one that is broken.
func lastObject(text string) (json.RawMessage, error) {
	var last json.RawMessage
	thinking := strings.HasPrefix(strings.TrimSpace(text), "<think>")
	if _, after, ended := strings.Cut(text, "</think>"); ended && !json.Valid([]byte(text)) {
		text = after
	} else if thinking {
		return nil, errors.New("ends in the middle of a thought")
	}
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		text = text[start:]
		var object json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(text))
		err := decoder.Decode(&object)
		syntax, malformed := errors.AsType[*json.SyntaxError](err)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errors.New("breaks off")
		case malformed:
			if strings.HasPrefix(strings.TrimSpace(text[1:]), `"`) { // broken JSON, not a brace in prose
				last = nil
			}
			text = text[min(max(1, int(syntax.Offset)-1), len(text)):]
		default:
			last, text = object, text[decoder.InputOffset():]
		}
	}
	if last == nil {
		return nil, errors.New("holds no whole object")
	}
	return last, nil
}
