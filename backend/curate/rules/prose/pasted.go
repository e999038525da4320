package prose

import (
	"strings"

	"cairn/backend/memory"
)

// ownLines calls visit with each line that the writer typed as prose, until it returns false. It leaves out
// code, logs, quoted mail, tagged blocks, and whatever follows a line that introduces someone else's text.
func ownLines(text string, visit func(start, end int) bool) {
	closer, introduced := "", false
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = start + indexOr(text[start:], "\n")
		line := strings.TrimSpace(text[start:end])
		switch {
		case line == "":
		case closer != "":
			if strings.Contains(line, closer) {
				closer = ""
			}
		case blockCloser(line, introduced) != "":
			closer, introduced = blockCloser(line, introduced), false
			if strings.Contains(line[min(len(closer), len(line)):], closer) {
				closer = ""
			}
		case line[0] == '>':
			introduced = false
		case isMachineText(text[start:end]):
		case introduced:
			// Nothing marks where an undelimited paste ends.
			return
		default:
			cut := pasteStart(text[start:end])
			if !visit(start, start+min(cut, end-start)) {
				return
			}
			if cut <= end-start {
				rest := strings.TrimSpace(text[start+cut : end])
				if closer = blockCloser(rest, true); rest != "" && closer == "" {
					return
				} else if closer != "" && strings.Contains(rest[min(len(closer), len(rest)):], closer) {
					closer = ""
				}
				introduced = rest == ""
			}
		}
	}
}

func indexOr(text, part string) int {
	if i := strings.Index(text, part); i >= 0 {
		return i
	}
	return len(text)
}

// blockCloser returns what ends the block that a line opens, or "".
func blockCloser(line string, introduced bool) string {
	for _, fence := range [...]string{"```", "~~~", `"""`} {
		if strings.HasPrefix(line, fence) {
			return fence
		}
	}
	if strings.HasPrefix(line, "<") && wordRuneAt(line, 1) && strings.Contains(line, ">") && !strings.HasSuffix(line, "/>") {
		return "</" + line[1:strings.IndexAny(line, " >")] + ">"
	}
	if strings.HasPrefix(line, `"`) && strings.Count(line, `"`) == 1 {
		return `"`
	}
	if introduced {
		for _, pair := range [...][2]string{{"---", "---"}, {"===", "==="}, {`"`, `"`}, {"“", "”"}} {
			if strings.HasPrefix(line, pair[0]) {
				return pair[1]
			}
		}
	}
	return ""
}

// pasteStart returns the offset in a line from which the text is someone else's, or one past its end.
func pasteStart(line string) int {
	cut := len(line) + 1
	for _, opener := range [...]string{"```", "<" + memory.ContextTag} {
		if i := strings.Index(line, opener); i >= 0 && i < cut {
			cut = i
		}
	}
	head := Words(memory.Head(line, min(cut, 240)))
	if foreignOpenings.Starts(head, 0) {
		return 0
	}
	sentence := 0
	for i, w := range head {
		last := i == len(head)-1 && len(strings.TrimSpace(line)) <= w.End
		if w.Key == ":" && introducers.In(head[sentence:i]) && !ownNotes.In(head[sentence:i]) ||
			last && (pointers.In(head[sentence:]) || asksAboutThis(head)) && !ownNotes.In(head) {
			return w.End
		}
		if w.Key == "." || w.Key == ":" {
			sentence = i + 1
		}
	}
	return cut
}

// asksAboutThis finds "am I qualified for this?", after which "this" must follow.
func asksAboutThis(line []Word) bool {
	line = trimEnd(line)
	return len(line) > 1 && line[len(line)-1].Key == "this" && opensRequest(line, 0)
}

// isMachineText reports whether a line is code, a log, a table or a header.
func isMachineText(line string) bool {
	text := strings.TrimSpace(line)
	if (strings.HasPrefix(line, "    ") || line[0] == '\t') && !strings.ContainsRune("-*", rune(text[0])) {
		return true
	}
	if strings.ContainsRune("{}$|+@<", rune(text[0])) || strings.ContainsRune("{};", rune(text[len(text)-1])) {
		return true
	}
	for _, opening := range machineOpenings {
		if strings.HasPrefix(text, opening) {
			return true
		}
	}
	symbols := 0
	for i := range len(text) {
		switch text[i] {
		case '{', '}', '[', ']', '=', '<', '>', '|', '\\', ';', '(':
			symbols++
		}
	}
	stamped := len(text) > 16 && (isDigit(text[0]) || text[0] == '[') && isDigit(text[1]) && strings.Count(memory.Head(text, 22), ":") >= 2
	stamped = stamped || len(text) > 16 && text[3] == ' ' && text[9] == ':' && text[12] == ':' // as syslog writes it
	return stamped || symbols >= 3 && symbols*14 > len(text)
}

var machineOpenings = [...]string{
	"//", "/*", "#!", "#include", "import ", "func ", "def ", "class ", "const ", "var ", "return ", "package ", "SELECT ",
	"ERROR", "WARN", "INFO", "DEBUG", "FAIL", "FATAL", "Error:", "error:", "warning:", "panic:", "fatal:", "Traceback", "npm ERR",
	"--- ", "diff --", "[Request ", "[Image", "[ERROR", "[INFO", "[WARN", "TypeError", "Exception",
}
