package redact

import "strings"

// A name is a word or identifier that may be followed by a secret.
type name struct {
	class      nameClass
	start, end int
}

// findNamedValue looks at the identifier around the keyword at i, and returns
// where the search goes on.
func (s *scan) findNamedValue(i int) int {
	text := s.text
	n, resume := s.nameAround(i), nameChars.skip(text, i, maxName)
	if s.inMarker(i) {
		return resume
	}
	if word := text[n.start:n.end]; hasSuffixFold(word, "auth") || containsFold(word, "credential") {
		if end := s.findLoginPair(n.end); end > 0 {
			return end
		}
	} else if word == "password" {
		s.findPasswordBefore(n.start)
	}
	// Test runners print "PASS: TestName".
	if n.class == plainName || text[n.start:n.end] == "PASS" && at(text, n.end) == ':' {
		return resume
	}
	s.findColumn(n)
	return max(resume, s.findValueAfter(n))
}

func (s *scan) nameAround(i int) name {
	text := s.text
	n := name{start: nameChars.skipBack(text, i, maxName), end: nameChars.skip(text, i, maxName)}
	for text[n.end-1] == '.' {
		n.end--
	}
	if at(text, n.start-1) == '\\' && oneOf(text[n.start], "nrt") && n.start < i {
		n.start++
	}
	n.class = classifyName(text[n.start:n.end])
	n.class = s.qualifyBySentence(n)
	return n
}

// qualifyBySentence reads "API key" and "cache key" as it would api_key.
func (s *scan) qualifyBySentence(n name) nameClass {
	word := s.text[n.start:n.end]
	if at(s.text, n.start-1) != ' ' || len(word) > len("token") || !letters.all(word) {
		return n.class
	}
	if word == "PIN" || word == "pin" && (after(s.text, n.end, 4) == " is " || pinOwners.inText(lineAfter(s.text, n.end, 32))) {
		return pinName
	}
	qualifier := s.text[letters.skipBack(s.text, n.start-1, maxName) : n.start-1]
	return classifyWord(word, qualifier, false)
}

var nameClosers = newCharset("\"'`\\]*")

// findValueAfter returns the end of the secret that follows n, or 0.
func (s *scan) findValueAfter(n name) int {
	text := s.text
	if after(text, n.end, 3) == "'s " {
		return s.addSpoken(n, readValue(text, n.end+3), false)
	}
	closed := nameClosers.skip(text, n.end, 4)
	i := blanks.skip(text, closed, 40)
	if end := skipOperator(text, i); end > i {
		return s.findAssigned(n, end)
	}
	if end := s.findValueAttribute(n, closed); end > 0 {
		return end
	}
	switch next := at(text, i); {
	case next == '>' && at(text, n.start-1) == '<':
		if end := i + strings.IndexByte(after(text, i, maxValue), '<'); end > i && at(text, end+1) == '/' {
			return s.addValue(n.class, literal{text[i+1 : end], i + 1, end, setting})
		}
	case next == '(' && i == n.end && isSetter(text[n.start:n.end]),
		next == ',' && closed > n.end && at(text, n.start-2) == '(':
		// setPassword("x"), setenv("API_KEY", "x")
		if v, ok := readQuoted(text, blanks.skip(text, i+1, 2)); ok &&
			(isMixed(v.text) || looksRandom(v.text)) && !strings.Contains(v.text, " ") {
			return s.addValue(n.class, v)
		}
	case i > closed && text[n.start] == '-' && next != '-':
		return s.findOptionValue(n, i)
	case at(text, n.start-1) != '/': // not the end of a path
		return s.findSpoken(n, closed)
	}
	return 0
}

func isSetter(name string) bool {
	return hasPrefixFold(name[strings.LastIndexByte(name, '.')+1:], "set")
}

func skipOperator(text string, i int) int {
	if !oneOf(at(text, i), "=:?\xef") || after(text, i, 2) == "::" {
		return i
	}
	for _, operator := range []string{"===", "==", "=>", ":=", "?=", "=", ":", "：", "＝"} {
		if strings.HasPrefix(text[i:], operator) {
			return i + len(operator)
		}
	}
	return i
}

// findAssigned judges the value after the operator that ends at i.
func (s *scan) findAssigned(n name, i int) int {
	text := s.text
	if after(text, i, 3) == "** " {
		i += 2
	}
	start := blanks.skip(text, i, 40)
	// A label that ends its line, with the value alone on the next.
	if at(text, start) == '\n' {
		v := readValue(text, spaces.skip(text, start, 16))
		if endsLine(text, v.end) && isMixed(v.text) && !strings.ContainsAny(v.text, ":=") {
			return s.addValue(n.class, v)
		}
		return 0
	}
	// A quote that opened before the name closes here: input("Password: ").
	if quote := at(text, start); oneOf(quote, `"'`) && oneOf(at(text, start+1), " ,)+;") {
		return 0
	}
	v := readValue(text, start)
	if v.form == bare {
		if before(text, i, 2) == "==" || after(text, v.end, 3) == " + " { // a variable, compared or joined
			return 0
		}
		if equals := blanks.skip(text, v.end, 1); after(text, equals, 2) == "= " { // password: str = "x"
			v = readValue(text, equals+2)
		} else if s.isSetting(n, v) {
			v.form = setting
		}
		v = s.extendPassphrase(n, v)
	}
	add := s.addValue
	if text[n.end:start] == "=" && (text[n.start] == '-' || envChars.all(text[n.start:n.end])) {
		add = s.addArgument
	}
	if end := add(n.class, v); end > 0 || v.form == quoted {
		return end
	}
	return resumeAfter(v.start, v.end)
}

var phraseChars = newCharset(lowerBytes + " ")

// extendPassphrase takes in the other words of an unquoted passphrase that
// fills the rest of its line.
func (s *scan) extendPassphrase(n name, v literal) literal {
	end := phraseChars.skip(s.text, v.start, 2*maxName)
	if end > v.end && endsLine(s.text, end) && hasSuffixFold(s.text[:n.end], "passphrase") {
		return literal{s.text[v.start:end], v.start, end, setting}
	}
	if n.class != passwordName || !lowers[at(s.text, v.start)] {
		return v
	}
	if phrase, ok := readPassphrase(s.text, v.start, 4); ok && phrase.end > v.end {
		return phrase
	}
	return v
}

var spaces = newCharset(" \t\r\n")

// isSetting tells configuration, where a plain word is a value, from code,
// where it is a variable.
func (s *scan) isSetting(n name, v literal) bool {
	text := s.text
	next := at(text, v.end)
	if oneOf(next, ",)}") {
		return false
	}
	if text[n.end:v.start] == "=" {
		return envChars.all(text[n.start:n.end]) || n.class == passwordName && !referenceWords.inText(v.text)
	}
	indent := strings.TrimLeft(lineBefore(text, n.start, maxName), " \t-")
	return at(text, n.end) == ':' && indent == "" && endsLine(text, v.end) && !isPredicate(v.text) &&
		(envChars.all(text[n.start:n.end]) && !referenceWords.has(v.text) || n.class == passwordName && kindChars.all(v.text))
}

func endsLine(text string, i int) bool {
	i = blanks.skip(text, i, 8)
	return i == len(text) || oneOf(text[i], "\r\n#") || after(text, i, 2) == `\n`
}

var pairGap = newCharset(" \t\r\n,\"")

// findValueAttribute handles a name and value that are separate fields, as in
// Kubernetes' "name: DB_PASSWORD" above "value: x".
func (s *scan) findValueAttribute(n name, i int) int {
	i = pairGap.skip(s.text, i, 40)
	if !strings.HasPrefix(s.text[i:], "value") {
		return 0
	}
	i = nameClosers.skip(s.text, i+len("value"), 2)
	if end := skipOperator(s.text, i); end > i {
		return s.addValue(n.class, readValue(s.text, blanks.skip(s.text, end, 2)))
	}
	return 0
}

// addValue records v if it is a secret, and then returns its end.
func (s *scan) addValue(class nameClass, v literal) int {
	if !class.accepts(v) {
		return 0
	}
	s.add(v.start, v.end, class.kind(), byContext)
	return v.end
}
