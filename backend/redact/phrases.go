package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// These rules tell a secret that is made of words from words about a secret.

var (
	// joiningWords hold a sentence together, and a passphrase has none.
	joiningWords = newWordSet(`a about after all already also always an and any anything are as at be because been before being both but by
		can could did do does each either else every for from had has have here how i if in inside into is it its just like may me more most
		much must my never no not now of off on once one only or other our out over per quite same set should since so some something
		still such than that the their them then there they this those through to too under unless until up us very via was we were what
		whatever when where whether which while who why will with within without would yet you your
		ask check look see case characters chars digits kept known left letters long lower made read sent symbols taken upper words`)
	conjunctions = newWordSet("and but so")
	units        = newWordSet("bit bits byte bytes character characters chars char day days digit digits hours long minutes seconds times")
	// qualities end a compound that describes: base64-encoded, UTF8-safe.
	qualities = newWordSet("aware compliant free like only proof ready safe specific style")
)

// isMeasure recognises what describes a secret although it has digits, as "1024 bits" and "base64-encoded" do.
func isMeasure(text string, v literal) bool {
	if next, _ := wordAfter(text, v.end); digits.all(v.text) && units.has(next) {
		return true
	}
	cut := strings.LastIndexByte(v.text, '-')
	if cut < 0 || !nameChars.all(v.text) {
		return false
	}
	head, last := v.text[:cut], v.text[cut+1:]
	participle := lowers.all(last) && (len(last) > 4 && hasSuffixFold(last, "ed") || len(last) > 7 && isPredicate(last))
	return (participle || units.has(last) || qualities.has(last) || techTerms.has(head) && isPredicate(last)) &&
		len(head) <= 12 && digits.count(head) <= 4
}

// readPassphrase reads so many words or more, joined by spaces or hyphens, that end their clause.
func readPassphrase(text string, start, least int) (literal, bool) {
	const most = 10
	words := make([]string, 0, most)
	end, goesOn := start, false
	for len(words) < most {
		from := end + min(len(words), 1)
		if len(words) > 0 && (!oneOf(at(text, end), " -") || !letters[at(text, from)]) {
			break
		}
		word := text[from:letters.skip(text, from, maxName)]
		if goesOn = len(words) > least && conjunctions.has(word); goesOn {
			break
		}
		if len(word) < 2 || joiningWords.has(word) || len(words) > 0 && predicates.has(word) {
			return hyphenated(text, start, least)
		}
		words, end = append(words, word), from+len(word)
	}
	closed := goesOn || endsLine(text, end) || oneOf(at(text, end), ".,;)") && !alnums[at(text, end+1)]
	if len(words) < least || !closed || isParticiple(words[0]) || describes(words[len(words)-1]) {
		return hyphenated(text, start, least)
	}
	if strings.Contains(text[start:end], " ") {
		// With capitals it would be judged as a form's label.
		return literal{strings.ToLower(text[start:end]), start, end, setting}, true
	}
	return literal{text[start:end], start, end, setting}, true
}

// hyphenated reads a passphrase that its hyphens set apart from the rest of the sentence.
func hyphenated(text string, start, least int) (literal, bool) {
	v := readValue(text, start)
	if v.form = setting; !strings.ContainsAny(v.text, "-_.") {
		return v, false
	}
	words := strings.FieldsFunc(v.text, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	joining := slices.ContainsFunc(words, func(word string) bool { return len(word) < 2 || !letters.all(word) || joiningWords.has(word) })
	// With dots or underscores it may be a name in code.
	if !strings.Contains(v.text, "-") && (len(words) < 4 || uppers.count(v.text) > 0 || referenceWords.inText(v.text)) {
		return v, false
	}
	return v, len(words) >= least && !joining && !describes(words[len(words)-1])
}

// describes is isPredicate without the short nouns that only end like an adjective, such as "marble" and "olive".
func describes(word string) bool {
	return predicates.has(word) || isParticiple(word) || len(word) > 7 && isPredicate(word)
}

func isParticiple(word string) bool {
	return len(word) > 3 && (hasSuffixFold(word, "ed") || hasSuffixFold(word, "ly") || hasSuffixFold(word, "ing"))
}

var seedGap = newCharset(" \t\r\n,.)" + digitBytes)

// findSeedPhrase reads the twelve or more words of a wallet, numbered or not, from the end of its label.
func (s *scan) findSeedPhrase(i int) {
	const least, most, maxJoining = 12, 24, 2
	start := afterLabel(s.text, i)
	if start < 0 {
		return
	}
	end, words, joining := start, 0, 0
	for ; words < most; words++ {
		from := seedGap.skip(s.text, end, 8)
		to := lowers.skip(s.text, from, 9)
		if to-from < 3 || to-from > 8 || !seedGap[at(s.text, to)] && !oneOf(at(s.text, to), "\x00\"'`") {
			break
		}
		if words < least && joiningWords.has(s.text[from:to]) {
			joining++
		}
		if end = to; words+1 >= least && at(s.text, end) == '.' {
			words++
			break
		}
	}
	if words >= least && joining <= maxJoining {
		s.add(start, end, "seed-phrase", byContext)
	}
}

var codeGap = newCharset(" \t\r\n,;*-\"'`")

// findBackupCodes reads the one-time codes of an account from the end of their label.
func (s *scan) findBackupCodes(i int) {
	const most, shortest = 20, 8
	if i = afterLabel(s.text, letters.skip(s.text, i, 1)); i < 0 {
		return
	}
	for range most {
		start := codeGap.skip(s.text, i, 8)
		i = base64URL.skip(s.text, start, maxName)
		code := s.text[start:i]
		if len(code) < shortest || digits.count(code) == 0 && isWordy(code) || isMasked(code) ||
			strings.Count(code, "-") == 2 && isVersion(code) {
			return
		}
		s.add(start, i, "recovery-code", byContext)
	}
}

var labelEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^\n.:=]{0,40}?(?: (?:is|are)\b:?|[:=])[\s"'*` + "`]*")
})

// afterLabel passes over the likes of " for my wallet is: ", and returns -1 if there is none.
func afterLabel(text string, i int) int {
	if link := labelEnd().FindString(after(text, i, maxName)); link != "" {
		return i + len(link)
	}
	return -1
}
