package redact

import "strings"

var (
	linkWords = newWordSet("is was to be it's its ist lautet est es é è är er jest - – — -> → =")
	// fillerWords may stand between the link and the value.
	fillerWords = newWordSet("now still just actually currently set changed reset probably always simply")
	// topicWords start a phrase that says whose secret it is.
	topicWords = newWordSet("for of on to at from i we you has should will für de du para voor")
	ownerWords = newWordSet("my our wifi fi wlan")
	predicates = newWordSet(`absent again below above blank broken case-sensitive complex correct different elsewhere empty
		enough fine forgotten garbage incorrect insecure instead invalid longer lost mandatory necessary obvious option options plaintext
		present private public random ready rubbish safe secure short shorter shown similar simple somewhere stolen strong stronger
		there unique unsafe valid weak weaker written wrong argument parameter switch`)
	cjkLinks = []string{"是", "为", "為", "は", "는", "은"}
)

// findSpoken follows a sentence such as "the password for the NAS is …" from
// the end of its subject, and returns the end of the secret or 0.
func (s *scan) findSpoken(n name, i int) int {
	text := s.text
	for _, link := range cjkLinks {
		if at(text, i) == link[0] && strings.HasPrefix(text[i:], link) {
			return s.addSpoken(n, readValue(text, blanks.skip(text, skipOperator(text, i+len(link)), 2)), true)
		}
	}
	return s.followSentence(n, i)
}

func (s *scan) followSentence(n name, i int) int {
	const maxWords = 9
	text := s.text
	linked, inTopic := false, false
	for count := range maxWords {
		if at(text, i) != ' ' {
			return 0
		}
		start := blanks.skip(text, i, 4)
		i = spokenWordEnd(text, start)
		word, labelled := strings.CutSuffix(text[start:i], ":")
		switch {
		case linkWords.has(word), labelled && inTopic:
			linked = true
			inTopic = inTopic || count == 0 && word == "to"
		case linked && fillerWords.has(word):
		case count == 0 && n.class == pinName && (word == "code" || word == "number"):
			inTopic, linked = true, labelled
		case count == 0 && topicWords.has(word):
			inTopic = true
		case count == 0 && notSecrets.has(word) && after(text, i, 3) == " = ": // var password string = "x"
			return s.addValue(n.class, readValue(text, i+3))
		case linked || count == 0:
			if end := s.addSpoken(n, readValue(text, start), linked); end > 0 || !inTopic {
				return end
			}
			linked = false
		}
		if oneOf(text[i-1], ".?!;") {
			break
		}
	}
	return 0
}

func spokenWordEnd(text string, i int) int {
	for end := min(len(text), i+maxName); i < end && !spaces[text[i]]; {
		i++
	}
	return i
}

func (s *scan) addSpoken(n name, v literal, linked bool) int {
	text := s.text
	if v.form != quoted && linked && n.class == passwordName {
		// Where it is said to be a phrase or the user's own, three words are seldom a description.
		least := 4
		if hasSuffixFold(text[:n.end], "phrase") || ownerWords.inText(lineBefore(text, n.start, 16)) {
			least = 3
		}
		if phrase, ok := readPassphrase(text, v.start, least); ok && !hasSuffixFold(text[:v.start], "to ") {
			return s.addSpokenValue(n.class, phrase)
		}
	}
	switch {
	case v.form != quoted && isMeasure(text, v):
		return 0
	case v.form == quoted:
		// "the password `field`" names something; SQL's PASSWORD 'x' does not.
		if !linked && (!isMixed(v.text) || n.class == passName) && text[n.start:n.end] != "PASSWORD" || isPredicate(v.text) {
			return 0
		}
	case !linked && !followsDirectly(n.class, v.text), n.class == passName && hasSuffixFold(text[:v.start], " to "):
		return 0
	case linked && n.class == passwordName && s.isOwnedWord(n, v):
		v.form = setting
	default:
		v.form = spoken
	}
	return s.addSpokenValue(n.class, v)
}

func (s *scan) addSpokenValue(class nameClass, v literal) int {
	end := s.addValue(class, v)
	if end > 0 && len(v.text) >= 6 {
		s.spoken = append(s.spoken, v.text)
	}
	return end
}

// followsDirectly is stricter about "password X" than about "password is X",
// because X may be a type, an attribute or the next noun.
func followsDirectly(class nameClass, word string) bool {
	switch class {
	case pinName:
		return true
	case passwordName:
		return len(word) >= 6 && !strings.Contains(word, "=")
	}
	return looksRandom(word)
}

// isOwnedWord accepts a plain word only in the likes of "my password is
// swordfish.", since most words in that place describe the password.
func (s *scan) isOwnedWord(n name, v literal) bool {
	const minWord = 6
	return len(v.text) >= minWord && !isPredicate(v.text) && !hasSuffixFold(s.text[:v.start], "to ") &&
		(endsLine(s.text, v.end) || oneOf(s.text[v.end], ".,;")) &&
		ownerWords.inText(lineBefore(s.text, n.start, 16))
}

// isPredicate guesses whether a word describes a password rather than is one.
func isPredicate(word string) bool {
	word = strings.TrimRight(word, "!")
	if digits.count(word) > 0 {
		return false
	}
	for _, suffix := range []string{"ed", "ing", "ble", "ive", "ly", "ous", "less", "ful"} {
		if hasSuffixFold(word, suffix) {
			return true
		}
	}
	return predicates.has(word)
}
