package redact

import (
	"slices"
	"strings"
)

// maxRow bounds a row of a table, and so how many columns can each be followed down.
const maxRow = 400

var accountHeadings = newWordSet("account email login network ssid user username")

// findColumn takes the secrets under a table's heading, or beside a row's label, in Markdown or with commas, semicolons or tabs.
func (s *scan) findColumn(n name) {
	text := s.text
	closed := blanksOnly.skip(text, nameClosers.skip(text, n.end, 2), 40)
	if n.class == passName || !oneOf(at(text, closed), "|,;\t\r\n") {
		return
	}
	lead := lineBefore(text, n.start, maxRow)
	header := text[n.start-len(lead) : n.end+len(lineAfter(text, n.end, maxRow))]
	separator := separatorOf(header)
	if separator == "" {
		return
	}
	column, width := strings.Count(lead, separator), strings.Count(header, separator)
	if len(strings.Fields(lead[strings.LastIndex(lead, separator)+1:])) > 3 { // a sentence, not a heading
		return
	}
	row := n.start - len(lead)
	if separator == "|" && at(text, closed) == '|' && s.addCell(n.class, row, header, separator, column+1, spoken) {
		return
	}
	// Beside the names of accounts, a plain word is a password too.
	written := spoken
	if n.class == passwordName && slices.ContainsFunc(strings.Split(header, separator), isAccountHeading) {
		written = setting
	}
	for line := header; ; {
		row = skipLineEnd(text, row+len(line))
		line = lineAfter(text, row, maxRow)
		if strings.Count(line, separator) != width || !endsLine(text, row+len(line)) {
			return
		}
		// Another heading has a turn of its own.
		if cell := strings.Split(line, separator)[column]; !s.addCell(n.class, row, line, separator, column, written) && isHeading(cell) {
			return
		}
	}
}

func isAccountHeading(cell string) bool {
	return accountHeadings.has(strings.Trim(cell, " *\""))
}

func isHeading(cell string) (named bool) {
	eachName(cell, func(name) { named = true })
	return named
}

var blanksOnly = newCharset(" ")

// separatorOf takes a comma for one only where the line could be neither prose nor code.
func separatorOf(header string) string {
	if strings.Contains(header, "|") && !strings.Contains(header, "||") {
		return "|"
	}
	if strings.ContainsAny(header, "(){}[]=:.") || blanks[header[0]] {
		return ""
	}
	for _, separator := range []string{"\t", ",", ";"} {
		if strings.Contains(strings.TrimRight(header, ",; \t\r"), separator) {
			return separator
		}
	}
	return ""
}

func skipLineEnd(text string, i int) int {
	if at(text, i) == '\r' {
		i++
	}
	return min(len(text), i+1)
}

// addCell reports whether a cell of the line that starts at row held a secret.
func (s *scan) addCell(class nameClass, row int, line, separator string, column int, written form) bool {
	cells := strings.SplitAfter(line, separator)
	if column >= len(cells) {
		return false
	}
	for _, earlier := range cells[:column] {
		row += len(earlier)
	}
	value := strings.Trim(cells[column], separator+" \r\"'`")
	start := row + strings.Index(cells[column], value)
	v := literal{value, start, start + len(value), written}
	// Tables of code have long names that pass for keys.
	likely := isMixed(value) || digits.all(value) || written == setting && len(value) >= 6 && letters.all(value) && !isPredicate(value)
	return likely && !strings.Contains(value, " ") && !isMeasure(s.text, v) && s.addValue(class, v) > 0
}
