package redact

import "strings"

var cardWords = newWordSet("card visa mastercard amex discover credit debit cc pan karte kreditkarte carte tarjeta")

// findCard returns the end of the payment card number at start, or 0.
func (s *scan) findCard(start, firstEnd int) int {
	text := s.text
	if !oneOf(text[start], "23456") {
		return 0
	}
	if length := firstEnd - start; length != 4 {
		// One unbroken number in ten passes Luhn, so it must also be of a
		// well-known scheme, or be called a card.
		number := text[start:firstEnd]
		if length >= 13 && length <= 19 && endsNumber(text, firstEnd) && passesLuhn(number) &&
			(isKnownScheme(number) || cardWords.inText(before(text, start, cueReach))) {
			return s.addPersonal(start, firstEnd, "card")
		}
		return 0
	}
	// The next group of a longer row of numbers is not a card.
	if at(text, start-1) == ' ' && digits.skipBack(text, start-1, 5) == start-5 {
		return 0
	}
	for _, layout := range []string{"9999 9999 9999 9999 999", "9999 9999 9999 9999", "9999 999999 99999", "9999 999999 9999"} {
		number := after(text, start, len(layout))
		end := start + len(number)
		// A row of years starts with 20, and no card does.
		if fitsLayout(number, layout) && endsNumber(text, end) && passesLuhn(number) && !strings.HasPrefix(number, "20") {
			return s.addPersonal(start, end, "card")
		}
	}
	return 0
}

func isKnownScheme(number string) bool {
	switch two := number[:2]; len(number) {
	case 15:
		return two == "34" || two == "37"
	case 16:
		return number[0] == '4' || two >= "51" && two <= "55" || two == "35" || two == "62" || two == "65" ||
			number[:4] == "6011" || number[:4] >= "2221" && number[:4] <= "2720"
	}
	return false
}

// passesLuhn ignores everything but digits.
func passesLuhn(number string) bool {
	sum, double := 0, false
	for i := len(number) - 1; i >= 0; i-- {
		if !digits[number[i]] {
			continue
		}
		d := int(number[i] - '0')
		if double {
			d = d*2/10 + d*2%10
		}
		sum += d
		double = !double
	}
	return sum%10 == 0
}

// ibanCountries keeps chance out: one string in 97 passes the checksum.
var ibanCountries = newWordSet(`ad ae al at az ba be bg bh br by ch cr cy cz de dk do ee eg es fi fo fr gb ge gi gl gr gt hr hu
	ie il iq is it jo kw kz lb lc li lt lu lv mc md me mk mr mt mu nl no pk pl ps pt qa ro rs sa sc se si sk sm tn tr ua va xk`)

// findIBAN returns the end of the IBAN whose check digits start at i, or 0.
func (s *scan) findIBAN(i, digitsEnd int) int {
	const shortest, longest = 15, 34
	text, start := s.text, i-2
	if digitsEnd-i < 2 || !letters[at(text, start)] || !letters[text[i-1]] || !startsWord(text, start) || !ibanCountries.has(text[start:i]) {
		return 0
	}
	if !uppers.all(text[start:i]) && !containsFold(before(text, start, cueReach), "iban") {
		return 0
	}
	found, length, remainder := 0, 4, 0
	for end := i + 2; length < longest; {
		if at(text, end) == ' ' && length%4 == 0 {
			end++
		}
		if !alnums[at(text, end)] {
			break
		}
		remainder = mod97(remainder, text[end:end+1])
		end++
		length++
		if length >= shortest && !alnums[at(text, end)] && mod97(remainder, text[start:i+2]) == 1 {
			found = end
			break
		}
	}
	if found == 0 {
		return 0
	}
	return s.addPersonal(start, found, "iban")
}

// mod97 carries a remainder on through s, reading letters as 10 to 35.
func mod97(remainder int, s string) int {
	for i := range len(s) {
		switch {
		case digits[s[i]]:
			remainder = (remainder*10 + int(s[i]-'0')) % 97
		case letters[s[i]]:
			remainder = (remainder*100 + int(toLower(s[i])-'a') + 10) % 97
		}
	}
	return remainder
}
