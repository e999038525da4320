package episode

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxErrorLines  = 4
	errorLineBytes = 240
	// outputReach is how much of either end of an output is searched.
	outputReach = 16 << 10
)

var (
	colours = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	// located is how compilers, linters and test runners point at a line.
	located = regexp.MustCompile(`^\S+\.\w{1,5}(?::\d+(?::\d+)?:|\(\d+,\d+\):) \S`)
	// verdict is a line that only a failure prints.
	verdict = regexp.MustCompile(`^(?:--- FAIL|FAIL(?:ED)?\b|panic: |fatal: |Traceback \(most recent|error(?:\[\w+\]| TS\d+)?: |npm (?:ERR!|error) |` +
		`make(?:\[\d+\])?: \*\*\*|BUILD FAIL|Found \d+ (?:error|diagnostic))`)
	alarms = []string{
		"error", "fail", "fatal", "panic", "exception", "denied", "not found", "no such", "cannot", "can't", "could not", "unable",
		"invalid", "undefined", "unknown", "conflict", "rejected", "refused", "timed out", "err!",
	}
	// framing is what a client puts around the output.
	framing = regexp.MustCompile(`(?i)^(?:exit code:? \S+|error: \(none\)|FAIL)$`)
)

// outputLines returns the lines at the two ends of an output.
func outputLines(output string) []string {
	if len(output) > 2*outputReach {
		head, tail := output[:outputReach], output[len(output)-outputReach:]
		output = head[:strings.LastIndexByte(head, '\n')+1] + tail[strings.IndexByte(tail, '\n')+1:]
	}
	if strings.Contains(output, "\x1b") {
		output = colours.ReplaceAllString(output, "")
	}
	return strings.Split(output, "\n")
}

// showsFailure is for a command whose exit status was lost in a pipe, or was not recorded.
func showsFailure(output string) bool {
	return slices.ContainsFunc(outputLines(output), func(line string) bool {
		return line != "" && strings.IndexByte("-FpfTenmB", line[0]) >= 0 && verdict.MatchString(line)
	})
}

// IsError reports whether a line reads like something that a failing program printed.
func IsError(line string) bool {
	line = strings.TrimSpace(line)
	return located.MatchString(line) || verdict.MatchString(line) || alarming(line)
}

func alarming(line string) bool {
	lower := strings.ToLower(line)
	return slices.ContainsFunc(alarms, func(word string) bool { return strings.Contains(lower, word) })
}

// quotesSource reports whether a line is one that a tool copied from a file, to show where the fault is.
func quotesSource(line string) bool {
	bare := strings.TrimLeft(line, " \t>0123456789")
	return line[0] == '\t' || strings.HasPrefix(bare, "|") || strings.HasPrefix(bare, "│") || strings.ContainsAny(line[len(line)-1:], "{};")
}

// tellingLines returns the few lines of an output that say what went wrong. Of a command that shows files, only the
// complaints of the program itself count, which start with its name.
func tellingLines(output string, showsFiles bool) string {
	var exact, loose []string
	last := ""
	for _, raw := range outputLines(output) {
		line := strings.TrimSpace(raw)
		if line == "" || len(line) < 20 && framing.MatchString(line) {
			continue
		}
		first, _, _ := strings.Cut(line, " ")
		program, complains := strings.CutSuffix(first, ":")
		switch {
		case showsFiles:
			if complains && (program == "fatal" || slices.Contains(viewers, program)) {
				exact = append(exact, line)
			}
		case len(exact) < 2*maxErrorLines && (located.MatchString(line) || verdict.MatchString(line)):
			exact = append(exact, line)
		case quotesSource(strings.TrimRight(raw, " \r")):
		case len(loose) < 2*maxErrorLines && alarming(line):
			loose = append(loose, line)
		default:
			last = line
		}
	}
	lines := append(exact, loose...)
	if len(lines) == 0 {
		return Shorten(last, errorLineBytes)
	}
	var kept []string
	for _, line := range lines {
		if line = Shorten(line, errorLineBytes); len(kept) < maxErrorLines && !slices.Contains(kept, line) {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, Between)
}
