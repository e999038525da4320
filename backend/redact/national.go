package redact

import (
	"strings"
	"sync"
)

// A nationalID is one way of writing one country's personal number.
type nationalID struct {
	layout string // see fitsLayout
	valid  func(id string) bool
	cues   wordSet // needed nearby where layout and check are too common alone

	lead, run int // where the layout's first digits are, and how many
}

var nationalIDs = sync.OnceValue(func() []nationalID {
	ssn, sin, nhs := newWordSet("ssn social"), newWordSet("sin insurance"), newWordSet("nhs")
	ids := []nationalID{
		{layout: "999-99-9999", valid: validSSN},
		{layout: "999 99 9999", valid: validSSN, cues: ssn},
		{layout: "999999999", valid: validSSN, cues: ssn},
		{layout: "AA999999A", valid: validNINO},
		{layout: "AA 99 99 99 A", valid: validNINO},
		{layout: "999 999 9999", valid: validNHS, cues: nhs},
		{layout: "9999999999", valid: validNHS, cues: nhs},
		{layout: "999 999 999", valid: passesLuhn, cues: sin},
		{layout: "999999999", valid: passesLuhn, cues: sin},
		{layout: "999999999", valid: validBSN, cues: newWordSet("bsn burgerservicenummer")},
		{layout: "99999999A", valid: validDNI},
		{layout: "A9999999A", valid: validDNI},
		{layout: "999.999.999-99", valid: validCPF},
		{layout: "99999999999", valid: validCPF, cues: newWordSet("cpf")},
		{layout: "99999999999", valid: validPESEL, cues: newWordSet("pesel")},
		{layout: "9 99 99 99 999 999 99", valid: validNIR},
		{layout: "999999999999999", valid: validNIR, cues: newWordSet("nir insee sociale")},
		{layout: "999999-9999", valid: passesLuhn, cues: newWordSet("personnummer")},
		{layout: "99999999999999999X", valid: validResidentID},
	}
	for i := range ids {
		id := &ids[i]
		id.lead = strings.IndexByte(id.layout, '9')
		id.run = digits.skip(id.layout, id.lead, len(id.layout)) - id.lead
	}
	return ids
})

// fitsLayout matches s against a layout in which 9 is a digit, A a capital, X
// a digit or X, and a space is a space or a hyphen.
func fitsLayout(s, layout string) bool {
	if len(s) != len(layout) {
		return false
	}
	for i := range len(layout) {
		fits := s[i] == layout[i]
		switch layout[i] {
		case '9':
			fits = digits[s[i]]
		case 'A':
			fits = uppers[s[i]]
		case 'X':
			fits = fits || digits[s[i]]
		case ' ':
			fits = fits || s[i] == '-'
		}
		if !fits {
			return false
		}
	}
	return true
}

// findNationalID returns the end of the id whose first digits are given, or 0.
func (s *scan) findNationalID(digitsStart, digitsEnd int) int {
	text, ids, run := s.text, nationalIDs(), digitsEnd-digitsStart
	if run < 6 && !oneOf(at(text, digitsEnd), " -.") {
		return 0
	}
	for i := range ids {
		id := &ids[i]
		start := digitsStart - id.lead
		if start < 0 || run < id.run || run > id.run+1 {
			continue
		}
		candidate := after(text, start, len(id.layout))
		end := start + len(candidate)
		if fitsLayout(candidate, id.layout) && startsNumber(text, start) && endsNumber(text, end) && id.valid(candidate) &&
			(id.cues == nil || id.cues.inText(before(text, start, cueReach))) {
			return s.addPersonal(start, end, "national-id")
		}
	}
	return 0
}

// weigh sums the digits of id, each times its weight, as far as weights go.
func weigh(id string, weights ...int) int {
	sum := 0
	for i := 0; i < len(id) && len(weights) > 0; i++ {
		if digits[id[i]] {
			sum += int(id[i]-'0') * weights[0]
			weights = weights[1:]
		}
	}
	return sum
}

// validSSN applies the United States' rules on numbers that are never issued.
func validSSN(id string) bool {
	area := weigh(id, 100, 10, 1)
	return area != 0 && area != 666 && area < 900 && weigh(id, 0, 0, 0, 1, 1) != 0 && !strings.HasSuffix(id, "0000")
}

// validNINO checks a United Kingdom National Insurance number.
func validNINO(id string) bool {
	return !oneOf(id[0], "DFIUV") && !oneOf(id[1], "DFIOUV") && oneOf(id[len(id)-1], "ABCD")
}

// validNHS checks a United Kingdom patient number.
func validNHS(id string) bool { return weigh(id, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)%11 == 0 }

// validBSN checks a Dutch citizen service number.
func validBSN(id string) bool { return weigh(id, 9, 8, 7, 6, 5, 4, 3, 2, -1)%11 == 0 }

// validPESEL checks a Polish personal number.
func validPESEL(id string) bool { return weigh(id, 1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1)%10 == 0 }

// validDNI checks a Spanish DNI, or an NIE, whose X, Y or Z counts as 0, 1 or 2.
func validDNI(id string) bool {
	first := max(strings.IndexByte("XYZ", id[0]), strings.IndexByte(digitBytes, id[0]))
	number := first*1e7 + weigh(id[1:], 1e6, 1e5, 1e4, 1e3, 100, 10, 1)
	return first >= 0 && id[8] == "TRWAGMYFPDXBNJZSQVHLCKE"[number%23]
}

// validCPF checks a Brazilian taxpayer number.
func validCPF(id string) bool {
	first := weigh(id, 10, 9, 8, 7, 6, 5, 4, 3, 2) * 10 % 11 % 10
	second := weigh(id, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2) * 10 % 11 % 10
	return first*10+second == weigh(id[len(id)-2:], 10, 1)
}

// validNIR checks a French social security number.
func validNIR(id string) bool {
	key := len(id) - 2
	return oneOf(id[0], "12") && 97-mod97(0, id[:key]) == weigh(id[key:], 10, 1)
}

// validResidentID checks a Chinese resident number, which holds a birth year.
func validResidentID(id string) bool {
	sum := weigh(id, 7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
	return (id[6:8] == "19" || id[6:8] == "20") && oneOf(id[10], "01") && id[17] == "10X98765432"[sum%11]
}
