package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	// streetTypes end an English street's name.
	streetTypes = newWordSet(`street st road rd avenue ave boulevard blvd lane ln drive dr court ct place pl terrace crescent
		close way square sq gardens grove parkway pkwy highway hwy circle mews row trail alley plaza hill walk loop`)
	// clearStreetTypes are seldom anything else, so they count in lower case too.
	clearStreetTypes = newWordSet("street st road rd avenue ave boulevard blvd lane drive crescent terrace")
	addressWords     = newWordSet("address live lives living moved ship deliver send")
	notStreetNames   = newWordSet("the a an of on in to and or by for from at per down up minute " +
		"minutes min hour hours mile miles km day days hard google")

	frenchStreetTypes = newWordSet("rue avenue boulevard bd impasse allée chemin quai place route cours")
	// leadingStreetTypes start the name in southern and eastern Europe.
	leadingStreetTypes = newWordSet("via viale piazza corso calle avenida avda paseo plaza carrer rua praça travessa ul ulica rue")
	particles          = newWordSet("de du des la le les del della dei di da do dos das los las van von der den")

	// streetEndings end the name in northern Europe, often as part of one word.
	streetEndings = []string{
		"straße", "strasse", "str.", "weg", "gasse", "platz", "allee", "damm", "ufer", "straat", "laan", "gracht",
		"plein", "kade", "gatan", "vägen", "gade", "vej", "veien", "katu",
	}

	streetChars = newCharset(alnumBytes + "'-.")
)

// addressTail matches the flat, town and postcode after a street.
var addressTail = sync.OnceValue(func() *regexp.Regexp {
	const town = `\p{Lu}[\pL'-]+(?: \p{Lu}[\pL'-]+){0,2}`
	return regexp.MustCompile(`^(?: (?:NW|NE|SW|SE)\b)?` +
		`(?:\.?,? (?:(?i:apt|apartment|suite|unit|flat)\.? #?|#)\d+[A-Za-z]?\b)?` +
		`(?:\.?,? ` + town + `,? (?:[A-Z]{2} \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b` +
		`|, (?:\d{4}-\d{3}|\d{2}-\d{3}|\d{3} \d{2}|\d{4} ?[A-Z]{2}|\d{4,5}) \p{Lu}[\pL-]+)?`)
})

// findAddress returns the end of the address with this house number, or 0.
func (s *scan) findAddress(start, end int) int {
	text := s.text
	if end-start > 5 || text[start] == '0' {
		return 0
	}
	if letters[at(text, end)] { // 221B
		end++
	}
	if identChars[at(text, end)] || oneOf(at(text, end), ".:") && digits[at(text, end+1)] {
		return 0
	}
	if box := postBoxStart(text, start); box >= 0 {
		start = box
	} else if streetEnd := max(englishStreetEnd(text, start, end), frenchStreetEnd(text, end)); streetEnd > 0 {
		end = streetEnd
	} else if end-start > 3 && digits.all(text[start:end]) { // a year, not a house
		return 0
	} else if start = streetStart(text, start); start < 0 {
		return 0
	}
	return s.addPersonal(start, end+len(addressTail().FindString(after(text, end, 96))), "address")
}

func postBoxStart(text string, number int) int {
	for _, box := range []string{"po box ", "p.o. box ", "postfach ", "postbus "} {
		if hasSuffixFold(text[:number], box) {
			return number - len(box)
		}
	}
	return -1
}

// wordAfter returns the word after the space at i, less a final full stop.
func wordAfter(text string, i int) (word string, end int) {
	if at(text, i) != ' ' {
		return "", i
	}
	word = strings.TrimRight(text[i+1:skipLatin(text, i+1, streetChars, 32)], ".")
	return word, i + 1 + len(word)
}

// wordBefore returns the word before the space that ends at i.
func wordBefore(text string, i int) (word string, start int) {
	if at(text, i-1) != ' ' {
		return "", i
	}
	start = skipLatinBack(text, i-1, streetChars, 40)
	return text[start : i-1], start
}

func isCapitalised(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(r)
}

// englishStreetEnd reads "Baker Street" or "W. 5th Ave" after a house number.
func englishStreetEnd(text string, start, i int) int {
	found, capitalised := 0, true
	for count := range 5 {
		word, end := wordAfter(text, i)
		if word == "" || notStreetNames.has(word) && !streetTypes.has(word) {
			break
		}
		if count > 0 && streetTypes.has(word) {
			if capitalised && (isCapitalised(word) || clearStreetTypes.has(word)) && !continuesName(text, end) ||
				count <= 2 && clearStreetTypes.has(word) && addressWords.inText(lineBefore(text, start, 20)) {
				found = end
			}
		}
		ordinal := digits[word[0]] && letters[word[len(word)-1]]
		if capitalised = capitalised && (isCapitalised(word) || ordinal); !capitalised && count >= 2 {
			break
		}
		if i = end; len(word) <= 2 && at(text, i) == '.' && found == 0 {
			i++
		}
	}
	return found
}

var notAfterStreets = newWordSet("journal account accounts files folders cases")

// continuesName catches the likes of "3 Wall Street Journal articles".
func continuesName(text string, i int) bool {
	word, _ := wordAfter(text, i)
	return notAfterStreets.has(word)
}

// frenchStreetEnd reads "rue de la Paix" after a house number.
func frenchStreetEnd(text string, i int) int {
	if at(text, i) == ',' {
		i++
	}
	word, i := wordAfter(text, i)
	if word == "bis" || word == "ter" {
		word, i = wordAfter(text, i)
	}
	if !frenchStreetTypes.has(word) {
		return 0
	}
	found := 0
	for range 5 {
		word, i = wordAfter(text, i)
		if isCapitalised(strings.TrimPrefix(strings.TrimPrefix(word, "d'"), "l'")) {
			found = i
		} else if !particles.has(word) {
			break
		}
	}
	return found
}

// streetStart reads "Hauptstraße" or "Calle Mayor," before a house number, and
// returns where it starts or -1.
func streetStart(text string, i int) int {
	if before(text, i, 2) == ", " {
		start := skipLatinBack(text, i-2, streetChars, 40)
		return leadingStreetStart(text, text[start:i-2], start)
	}
	word, start := wordBefore(text, i)
	if !isCapitalised(word) {
		return -1
	}
	for _, ending := range streetEndings {
		if !hasSuffixFold(word, ending) {
			continue
		}
		if len(word) > len(ending)+1 {
			if first, firstStart := wordBefore(text, start); first == "Am" || first == "Im" {
				return firstStart
			}
			return start
		}
		if first, firstStart := wordBefore(text, start); isCapitalised(first) { // Berliner Straße
			return firstStart
		}
	}
	return leadingStreetStart(text, word, start)
}

func leadingStreetStart(text, word string, start int) int {
	if !isCapitalised(word) {
		return -1
	}
	for range 5 {
		word, start = wordBefore(text, start)
		// In lower case, "via" is English.
		if leadingStreetTypes.has(strings.TrimSuffix(word, ".")) && word != "via" {
			return start
		}
		if !isCapitalised(word) && !particles.has(word) {
			break
		}
	}
	return -1
}
