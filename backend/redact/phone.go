package redact

import "strings"

var (
	phoneWords = newWordSet(`phone telephone tel mobile cell cellphone landline fax whatsapp sms
		telefon telefonnummer handy handynummer rufnummer portable telefono telefoon`)
	// phoneVerbs are common in code too, so they count only in a sentence.
	phoneVerbs = newWordSet("call contact dial reach ring text ruf anrufen erreichbar appelle appeler llama bel")
	phoneLinks = newWordSet("me us him her them at on to an unter au al op")
)

// phoneLayouts need no word such as "phone" nearby.
var phoneLayouts = []string{
	"(999) 999 9999", "(999)999 9999", "999-999-9999", "999.999.9999", "1-999-999-9999", "1 (999) 999 9999", // North America
	"09999 999999", "09999 999 999", "099 9999 9999", "0999 999 9999", "0999 999 999", "(09) 9999 9999", // Britain, Australia, Japan
	"09 99 99 99 99", "09.99.99.99.99", // France
}

// findPhone returns the end of the phone number whose digits start at i, or 0.
func (s *scan) findPhone(i int) int {
	const fewest, most = 7, 15
	text := s.text
	end, count := readPhoneDigits(text, i)
	if count < fewest || count > most || !endsNumber(text, end) || at(text, end) == ':' && digits[at(text, end+1)] {
		return 0
	}
	start := i
	if at(text, i-1) == '(' && strings.Contains(text[i:end], ")") {
		start--
	}
	if at(text, i-1) == '+' {
		start = i - 1
	}
	if s.isPhone(start, end, count) {
		return s.addPersonal(start, end, "phone")
	}
	// Another number may follow after a space: "415-555-0132 9am".
	for _, layout := range phoneLayouts {
		if number := after(text, start, len(layout)); at(text, start+len(layout)) == ' ' && layout[0] != '0' &&
			fitsLayout(number, layout) && fitsPhoneLayout(number) {
			return s.addPersonal(start, start+len(number), "phone")
		}
	}
	return 0
}

func (s *scan) isPhone(start, end, count int) bool {
	number := s.text[start:end]
	if isDecimalOrDate(number) {
		return false
	}
	if number[0] == '+' && number[1] != '0' && !alnums[at(s.text, start-1)] && count >= 10 {
		// Unbroken, it could be a signed integer; those rarely run to 11 digits.
		if count >= 11 || count < len(number)-1 {
			return true
		}
	}
	if fitsPhoneLayout(number) && !inHexDump(s.text, start, end) {
		return true
	}
	lead := lineBefore(s.text, start, 24)
	if count < 9 && digits.all(number) {
		return false
	}
	last, _ := lastWord(lead)
	return phoneWords.inText(lead) && !strings.ContainsAny(lead, "();") ||
		phoneVerbs.inText(lead) && (phoneVerbs.has(last) || phoneLinks.has(last) || isCapitalised(last)) &&
			!strings.ContainsAny(lead, `(){};="_`) ||
		containsFold(lead, "my number", "电话", "手机", "電話")
}

// inHexDump reports whether a pair of hex digits stands on either side.
func inHexDump(text string, start, end int) bool {
	isByte := func(word string) bool {
		return len(word) == 2 && hexDigits.all(word) && (digits.count(word) > 0 || word == "ff")
	}
	previous, _ := wordBefore(text, start)
	next, _ := wordAfter(text, end)
	return isByte(previous) || isByte(next)
}

func fitsPhoneLayout(number string) bool {
	for _, layout := range phoneLayouts {
		// No North American area code starts with 0 or 1.
		if fitsLayout(number, layout) && (layout[0] != '9' || number[0] >= '2') && !strings.HasPrefix(number, "00") {
			return true
		}
	}
	return false
}

// readPhoneDigits reads groups of digits and the punctuation between them.
func readPhoneDigits(text string, i int) (end, count int) {
	const maxGroups = 8
	for range maxGroups {
		end = digits.skip(text, i, 16)
		count += end - i
		i = end
		if at(text, i) == ')' {
			i++
		}
		if oneOf(at(text, i), " -./") {
			i++
		}
		if at(text, i) == '(' {
			i++
		}
		// A last group that runs into letters is something else: "9am".
		if i == end || !digits[at(text, i)] || letters[at(text, digits.skip(text, i, 16))] && text[i-1] == ' ' {
			break
		}
	}
	return end, count
}

func isDecimalOrDate(number string) bool {
	if strings.Count(number, ".") == 1 {
		return true
	}
	for _, layout := range []string{"9999-99-99", "99-99-9999", "9999/99/99", "99/99/9999", "99.99.9999", "9999-9999"} {
		if fitsLayout(after(number, 0, len(layout)), layout) && !digits[at(number, len(layout))] &&
			(strings.Contains(number, "20") || strings.Contains(number, "19")) {
			return true
		}
	}
	return false
}
