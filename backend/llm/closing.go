package llm

import (
	"encoding/json"
	"errors"
	"strings"
)

var errOutOfTokens = errors.New("its reply did not end in the tokens allowed")

// closeAfterLastItem makes whole JSON of an object that breaks off inside a list, by dropping the unfinished item.
// Steering the model to a close instead would make up the rest of that item.
func closeAfterLastItem(start string) (string, error) {
	if json.Valid([]byte(start)) {
		return start, nil
	}
	var open []json.Delim
	var closed string
	for decoder := json.NewDecoder(strings.NewReader(start)); ; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			open = append(open, token.(json.Delim))
			continue
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
		}
		if _, maybeCut := token.(float64); !maybeCut && len(open) == 2 && open[0] == '{' && open[1] == '[' {
			closed = start[:decoder.InputOffset()]
		}
	}
	if closed == "" {
		return "", errOutOfTokens
	}
	return closed + "]}", nil
}
