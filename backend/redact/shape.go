package redact

import (
	"math"
	"strings"
)

// entropy is the Shannon entropy of s in bits a byte.
func entropy(s string) float64 {
	var counts [256]int32
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}

var vowels = newCharset("aeiouyAEIOUY")

// isWordy reports whether s is mostly pronounceable words, as names in code
// are and generated keys are not.
func isWordy(s string) bool {
	inWords, total, numbers := 0, 0, 0
	for i := 0; i < len(s); {
		end := i + 1
		switch {
		case digits[s[i]]:
			end = digits.skip(s, i, len(s))
			total += end - i
			numbers++
		case letters[s[i]]:
			end = wordEnd(s, i)
			total += end - i
			if isPronounceable(s[i:end]) {
				inWords += end - i
			}
		}
		i = end
	}
	return numbers <= 2 && inWords*10 >= total*6 || inWords*10 >= total*8
}

// wordEnd ends the word at i, which may be lower, Title or UPPER case.
func wordEnd(s string, i int) int {
	end := uppers.skip(s, i, len(s))
	switch {
	case end-i <= 1:
		return lowers.skip(s, end, len(s))
	case lowers[at(s, end)]:
		return end - 1
	}
	return end
}

func isPronounceable(word string) bool {
	const longest = 24
	if len(word) < 3 || len(word) > longest || vowels.count(word)*5 < len(word) {
		return false
	}
	consonants := 0
	for i := range len(word) {
		if consonants++; vowels[word[i]] {
			consonants = 0
		} else if consonants > 4 {
			return false
		}
	}
	return true
}

// looksRandom reports whether s could be a generated key.
func looksRandom(s string) bool {
	if len(s) < 12 || isWordy(s) {
		return false
	}
	return digits.count(s) > 0 || len(s) >= 20 && longestPart(s) >= 16
}

// longestPart is the length of the longest run of letters and digits.
func longestPart(s string) int {
	longest := 0
	for i := 0; i < len(s); i++ {
		end := alnums.skip(s, i, len(s))
		longest = max(longest, end-i)
		i = end
	}
	return longest
}

var placeholderWords = newWordSet("your yours here placeholder redacted insert replace todo goes")

// isMasked recognises the stand-ins that documentation puts in place of a key.
func isMasked(s string) bool {
	if containsFold(s, "xxxxx", "***", "•••") || hasSuffixFold(s, "xxx") && len(s) < 12 {
		return true
	}
	return isWordy(s) && placeholderWords.inText(s)
}

// isPlaceholder recognises a value that stands for a secret held elsewhere.
func isPlaceholder(s string) bool {
	first, last := s[0], s[len(s)-1]
	switch {
	case first == '<' && (last == '>' || digits.count(s) == 0),
		first == '[' && last == ']',
		first == '{' && (last == '}' || at(s, 1) == '{'),
		first == '%' && (last == '%' || len(s) <= 4 || at(s, 1) == '('),
		first == '$' && isVariable(s[1:]),
		strings.HasPrefix(s, "__") && strings.HasSuffix(s, "__"):
		return true
	}
	return containsFold(s, "${", "$(", "{{", "#{", "<%", "...", "…", markerPrefix) || alnums.count(s) == 0 && isASCII(s) || isMasked(s)
}

func isVariable(name string) bool {
	return envChars.all(name) || nameChars.all(name) && digits.count(name) <= 1 ||
		hasPrefixFold(name, "env:") || strings.Contains(name, "->") || at(name, 0) == '_'
}

var fileExtensions = newWordSet(`c cfg conf cpp crt css csv env gif go gpg h html ini java jpeg jpg js json jsx kdbx key
	lock log md mjs p pdf pem pfx php png pub py rb rs service sh sql svg toml ts tsx txt webp xml yaml yml zip`)

// isLocation recognises a path or URL: where a secret is, not what it is.
func isLocation(s string) bool {
	for _, prefix := range []string{"./", "../", "~/", `.\`, "arn:"} {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	if strings.Contains(s, "://") || letters[s[0]] && at(s, 1) == ':' && oneOf(at(s, 2), `\/`) {
		return true
	}
	if dot := strings.LastIndexByte(s, '.'); dot > 0 && len(s)-dot > 2 && fileExtensions.has(s[dot+1:]) {
		return true
	}
	// Base64 has slashes too, but no words between them.
	return s[0] == '/' && (len(s) < 16 || lowers.skip(s, 1, 3) == 4 && !strings.Contains(s, "+")) ||
		strings.Contains(s, "/") && isWordy(s) && nameChars.count(s)+strings.Count(s, "/") == len(s)
}

var (
	uuidChars    = newCharset(digitBytes + "abcdefABCDEF-")
	versionChars = newCharset(digitBytes + ".^~<>=v*x-:/")
)

// isDigest recognises a hash or UUID, which is secret only if its name says so.
func isDigest(s string) bool {
	return uuidChars.all(s) || hasPrefixFold(s, "sha") && digits[at(s, 3)] || strings.HasPrefix(s, "h1:")
}

// isVersion also covers dates and times.
func isVersion(s string) bool { return versionChars.all(s) && strings.ContainsAny(s, ".-:/") }

// isExpression recognises unquoted code: a call, an index, a member, a type.
func isExpression(s string) bool {
	s = strings.TrimLeft(s, "&*!@:(")
	if s == "" || oneOf(s[0], "[{") {
		return true
	}
	end := identChars.skip(s, 0, len(s))
	if end == 0 || digits[s[0]] || looksRandom(s[:end]) && len(s) >= 20 {
		return false
	}
	rest := s[end:]
	for _, member := range []string{".", "?.", "!.", "::", "->"} {
		if next, ok := strings.CutPrefix(rest, member); ok && (letters[at(next, 0)] || oneOf(at(next, 0), "_(#")) {
			return digits.count(next) <= 1 && !strings.ContainsAny(next, "@$%^~") || strings.ContainsAny(next, "([")
		}
	}
	if closing := strings.IndexAny(rest, ")]"); closing > 0 && alnums[at(rest, closing+1)] && rest[0] == '(' {
		return false // no call is followed by a letter
	}
	return oneOf(at(rest, 0), "([{<") && (isWordy(s[:end]) || end < 4) && !strings.ContainsAny(rest, "@#^~")
}
