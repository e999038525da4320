package redact

import "strings"

// A form is how a value was written, which says how surely it is a literal.
type form uint8

const (
	spoken  form = iota // a word of a sentence
	bare                // unquoted after = or :, so perhaps code
	setting             // unquoted where code cannot be: NAME=value, --flag=value
	quoted
)

type literal struct {
	text       string
	start, end int
	form       form
}

var (
	// notSecrets are what follows "password:" in code, schemas and forms.
	notSecrets = newWordSet(`any auto await bool boolean bytes changeme char default disabled empty enabled env example false
		float function hidden include input int integer masked missing never nil none null number object omit optional pass passwd
		password prompt protected pwd required reset same secret self str string test text this token true type undefined
		unknown unset value varchar void none yes`)
	sentenceWords = newWordSet(`a an and are at be can cannot characters de do does enter for forgot in incorrect invalid is
		must new not of or password passwords please required should the to too use with wrong you`)
	referenceWords = newWordSet("credentials hash hashed input key pass passwd password pw pwd secret token")
	techTerms      = newWordSet(`aes aes128 aes256 aes-256 argon2 argon2i argon2id base32 base58
		base64 base64url base85 ed25519 float64 hs256 int32
		int64 md5 oauth2 pbkdf2 pkcs12 int16 uint16 rs256 sha-1 sha-256 sha-512 sha1 sha256 sha512 uint32 uint64 uint8 utf-16 utf-8 utf8 utf8mb4
		wpa2 wpa3 wpa2-psk x509 1password keepass2 rot13 ascii85 latin1 scram-sha-256`)
)

// accepts reports whether v, under a name of this class, is a secret.
func (c nameClass) accepts(v literal) bool {
	const minValue = 4
	s := v.text
	if len(s) < minValue || !c.fits(v) {
		return false
	}
	if isPlaceholder(s) || isLocation(s) || isVersion(s) || techTerms.has(strings.TrimLeft(s, "*&")) || isReference(v) {
		return false
	}
	return v.form == quoted || !isExpression(s) || v.form == setting && !strings.ContainsAny(s, "([") && !containsFold(s, "env.")
}

func (c nameClass) fits(v literal) bool {
	s := v.text
	switch c {
	case keyName:
		return len(s) >= 20 && runChars.all(s) && longestPart(s) >= 12 && looksRandom(s) && !isDigest(s) && !strings.Contains(s, ":")
	case tokenName:
		return runChars.all(s) && looksRandom(s) && letters.count(s) > 0
	case secretName:
		resourceName := v.form <= bare && kindChars.all(s) && strings.Count(s, "-") >= 2 && isWordy(s) && digits.count(s) <= 1
		return len(s) >= 8 && isASCII(s) && !strings.Contains(s, " ") && !resourceName &&
			(looksRandom(s) || isMixed(s) || v.form == setting && !notSecrets.has(s))
	case passName:
		return len(s) >= 6 && isMixed(s) && !strings.Contains(s, " ")
	case passwordName:
		return fitsPassword(v)
	case pinName:
		return len(s) <= 8 && digits.all(s)
	}
	return false
}

func fitsPassword(v literal) bool {
	s := v.text
	switch {
	case notSecrets.has(s):
		return false
	case strings.ContainsAny(s, " \n"): // a passphrase, or a label or message about one
		return (lowers[s[0]] || !isWordy(s) && isMixed(s) && isASCII(s)) && !isSentence(s)
	case v.form >= setting:
		return isASCII(s) && !strings.HasSuffix(s, ":") || isMixed(s)
	}
	return isMixed(s) && (v.form == bare || len(s) >= 6) || digits.all(s) || looksRandom(s)
}

func isSentence(s string) bool {
	for word := range strings.FieldsSeq(s) {
		if sentenceWords.has(strings.TrimRight(word, ".,:!?")) {
			return true
		}
	}
	return false
}

var passwordSymbols = newCharset("!@#$%^&*+=~")

// isMixed reports whether s has letters along with digits or symbols, in a way
// that words such as "8-character" and "2nd" do not.
func isMixed(s string) bool {
	if letters.count(s) == 0 {
		return false
	}
	if number := digits.skip(s, 0, len(s)); number > 0 && number < 4 && oneOf(at(s, number), "-+") {
		return false
	}
	return digits.count(s) > 0 || passwordSymbols.count(strings.Trim(s, "!*&")) > 0
}

// isCodeValue recognises the likes of 0x1f, dk.publicKey1024 and testRSA2048Key.
func isCodeValue(s string) bool {
	if number, ok := strings.CutPrefix(s, "0x"); ok {
		return len(number) <= 16 && hexDigits.all(number)
	}
	if _, member, ok := strings.Cut(s, "."); ok && nameChars.all(s) && strings.Contains(member, "Key") && isWordy(member) {
		return true
	}
	return lowers[s[0]] && identChars.all(s) && (strings.HasSuffix(s, "Key") || strings.HasSuffix(s, "Token"))
}

// isReference recognises the name of a variable or header that holds a secret.
func isReference(v literal) bool {
	s := v.text
	if v.form == bare && isCodeValue(s) {
		return true
	}
	if !nameChars.all(s) || !isWordy(s) || digits.count(s) > 1 {
		return false
	}
	if envChars.all(s) && strings.Contains(s, "_") {
		return true
	}
	word, rest := lastWord(s)
	if v.form == bare {
		return rest != "" && referenceWords.inText(s)
	}
	return v.form == quoted && rest != "" && digits.count(s) == 0 && referenceWords.has(word) && !containsFold(rest, "secret", "super", "my")
}
