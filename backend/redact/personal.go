package redact

import (
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (s *scan) findPersonal() {
	text := s.text
	for i := 0; i < len(text); i++ {
		if !personalCues[text[i]] {
			continue
		}
		switch text[i] {
		case '@':
			s.findEmail(i)
		case ':':
			i = max(i, s.findIPv6(i)-1)
		default:
			i = s.findNumbered(i) - 1
		}
	}
}

// Every kind of personal data that we know holds one of these.
var personalCues = newCharset(digitBytes + "@:")

// findNumbered tries each rule on the digits at start, and returns where the
// search goes on.
func (s *scan) findNumbered(start int) int {
	end := digits.skip(s.text, start, len(s.text))
	found := s.findIBAN(start, end)
	if found == 0 {
		found = s.findNationalID(start, end)
	}
	if found > 0 {
		return found
	}
	if !startsNumber(s.text, start) {
		// The rest of a hash or identifier holds nothing either.
		return alnums.skip(s.text, end, len(s.text))
	}
	if found = s.findIPv4(start, end); found == 0 {
		found = s.findCard(start, end)
	}
	if found == 0 {
		found = s.findPhone(start)
	}
	if found == 0 {
		found = s.findAddress(start, end)
	}
	return max(found, end)
}

// startsNumber is false inside an identifier, a decimal or a UUID.
func startsNumber(text string, i int) bool {
	previous := at(text, i-1)
	return startsWord(text, i) && previous != '_' && (!oneOf(previous, ".-") || !digits[at(text, i-2)] && !isHexGroup(text, i-1))
}

func isHexGroup(text string, end int) bool {
	start := hexDigits.skipBack(text, end, 8)
	return end-start >= 4 && !alnums[at(text, start-1)]
}

func endsNumber(text string, i int) bool {
	next := at(text, i)
	return !identChars[next] && (!oneOf(next, ".-") || !alnums[at(text, i+1)])
}

// cueReach is how far before a number a word such as "phone" still labels it.
const cueReach = 40

func (s *scan) addPersonal(start, end int, kind string) int {
	s.add(start, end, kind, personal)
	return end
}

var (
	mailboxChars = newCharset(alnumBytes + "._%+-'")
	domainChars  = newCharset(alnumBytes + ".-")
	remoteShells = newWordSet("ssh scp sftp rsync")
)

func (s *scan) findEmail(sign int) {
	text := s.text
	start := skipLatinBack(text, sign, mailboxChars, 64)
	if at(text, start-1) == '\\' && oneOf(text[start], "nrt") {
		start++
	}
	for start < sign && oneOf(text[start], ".'-+%") {
		start++
	}
	domain := strings.TrimRight(text[sign+1:skipLatin(text, sign+1, domainChars, 253)], ".-")
	end := sign + 1 + len(domain)
	dot := strings.LastIndexByte(domain, '.')
	if start == sign || dot <= 0 {
		return
	}
	top := domain[dot+1:]
	switch {
	case len(top) < 2 || !letters.all(top) || fileExtensions.has(top): // react@18.2.0, icon@2x.png
	case text[start:sign] == "git", at(text, end) == '(', at(text, end) == ':' && oneOf(at(text, end+1), "/~"):
	case strings.HasSuffix(text[:start], "://"), remoteShells.inText(lineBefore(text, start, 6)):
	default:
		s.addPersonal(start, end, "email")
	}
}

// skipLatin is skip for a set that also holds accented Latin letters.
func skipLatin(text string, i int, set *charset, limit int) int {
	for end := min(len(text), i+limit); i < end; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !set[text[i]] && (size == 1 || !unicode.Is(unicode.Latin, r)) {
			break
		}
		i += size
	}
	return i
}

func skipLatinBack(text string, i int, set *charset, limit int) int {
	for start := max(0, i-limit); i > start; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if !set[text[i-1]] && (size == 1 || !unicode.Is(unicode.Latin, r)) {
			break
		}
		i -= size
	}
	return i
}

var (
	ipv4Chars    = newCharset(digitBytes + ".")
	ipv6Chars    = newCharset(digitBytes + "abcdefABCDEF:.")
	hostWords    = newWordSet("ip addr address host server dns gateway ping ssh")
	versionWords = newWordSet("version versions v ver release build firmware section clause chapter oid upgrade upgraded rfc")
)

func (s *scan) findIPv4(start, firstEnd int) int {
	text := s.text
	if firstEnd-start > 3 || at(text, firstEnd) != '.' {
		return 0
	}
	candidate := strings.TrimRight(text[start:ipv4Chars.skip(text, start, 20)], ".")
	end := start + len(candidate)
	if strings.Count(candidate, ".") != 3 || identChars[at(text, end)] || at(text, end) == '-' && letters[at(text, end+1)] {
		return 0
	}
	addr, err := netip.ParseAddr(candidate)
	if err != nil || !identifiesHost(addr) || strings.HasPrefix(candidate, "0.") || strings.HasPrefix(candidate, "255.") {
		return 0
	}
	// A last part of 0 is a network or a version, as in Chrome/120.0.0.0.
	lead := lineBefore(text, start, 20)
	if strings.HasSuffix(candidate, ".0") || versionWords.inText(lead) || strings.HasSuffix(lead, "==") ||
		oneOf(at(text, start-1), "/-") && letters[at(text, start-2)] {
		return 0
	}
	// Small numbers throughout are more often a version or a section.
	if len(candidate) <= len("1.2.33.44") && !strings.HasPrefix(candidate, "10.") &&
		!hostWords.inText(lead) && !strings.HasSuffix(lead, "//") && !strings.HasSuffix(lead, "@") {
		return 0
	}
	return s.addPersonal(start, end, "ip-address")
}

func identifiesHost(addr netip.Addr) bool {
	return !addr.IsLoopback() && !addr.IsUnspecified() && !addr.IsMulticast()
}

// findIPv6 looks around the first colon of an address, and returns its end or 0.
func (s *scan) findIPv6(colon int) int {
	text := s.text
	// Addresses in use start with four digits, from 2000 up or from fc00 up.
	start := colon - 4
	if start < 0 || !oneOf(text[start], "23fF") || !hexDigits.all(text[start:colon]) || identChars[at(text, start-1)] {
		return 0
	}
	candidate := strings.TrimRight(text[start:ipv6Chars.skip(text, start, 48)], ".:")
	end := start + len(candidate)
	if identChars[at(text, end)] || strings.Count(candidate, ":") < 7 && !strings.Contains(candidate, "::") {
		return 0
	}
	if addr, err := netip.ParseAddr(candidate); err != nil || !identifiesHost(addr) || digits.count(candidate) == 0 {
		return 0
	}
	return s.addPersonal(start, end, "ip-address")
}
