package memory

import (
	"strings"
	"testing"
)

func TestCheckValuesCountsNothingInsideAString(t *testing.T) {
	commas := strings.Repeat(",", MaxRequestValues)
	for name, c := range map[string]struct {
		document string
		refused  bool
	}{
		"at the limit":         {"[" + commas[1:] + "]", false},
		"past it":              {"[" + commas + "]", true},
		"nested":               {strings.Repeat("[{", MaxRequestValues), true},
		"in a string":          {`["` + commas + `"]`, false},
		"after a quoted quote": {`["\"` + commas + `"]`, false},
		"after a backslash":    {`["\\"` + commas + `]`, true},
	} {
		if err := CheckValues([]byte(c.document)); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
