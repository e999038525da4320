package redact

import "strings"

var (
	userChars     = newCharset(alnumBytes + "-._~%+$@{}")
	userinfoChars = newCharset(alnumBytes + "-._~%+!$&*()=:@#^?{}<>[],;|")
)

// findURLPassword looks for user:password@ at i, just after a "://".
func (s *scan) findURLPassword(i int) {
	const maxUserinfo = 512
	colon := userChars.skip(s.text, i, maxName)
	if at(s.text, colon) != ':' {
		// Git hosts take a token in place of the user.
		if user, _, found := strings.Cut(s.text[i:colon], "@"); found && len(user) >= 20 && alnums.all(user) && looksRandom(user) {
			s.add(i, i+len(user), "token", byContext)
		}
		return
	}
	rest := s.text[colon+1 : userinfoChars.skip(s.text, colon+1, maxUserinfo)]
	// People paste passwords with an unescaped "@", so the last one counts.
	end := strings.LastIndexByte(rest, '@')
	if port := digits.skip(rest, 0, 5); end <= 0 || port > 1 && oneOf(rest[port], "?#,") {
		return
	}
	if password := rest[:end]; !isPlaceholder(password) && !notSecrets.has(password) {
		s.add(colon+1, colon+1+end, "password", byContext)
	}
}

var (
	headerGap       = newCharset("\"'\\]:=>, \t")
	credentialChars = newCharset(alnumBytes + "-._~+/=:|")
	authSchemes     = newWordSet("basic bearer token bot apikey key negotiate ntlm")
)

// findAuthorization reads the value of the header whose name ends at i, and
// returns where the search goes on.
func (s *scan) findAuthorization(i int) int {
	text := s.text
	start := headerGap.skip(text, i, 8)
	if !strings.ContainsAny(text[i:start], ":=,") {
		return i
	}
	scheme := text[start:letters.skip(text, start, maxName)]
	known := authSchemes.has(scheme) && at(text, start+len(scheme)) == ' '
	if known {
		start += len(scheme) + 1
	}
	value := strings.TrimRight(text[start:credentialChars.skip(text, start, maxValue)], ".")
	if len(value) < 6 || isPlaceholder(value) || isReference(literal{text: value, form: bare}) {
		return resumeAfter(i, start+len(value))
	}
	basic := strings.EqualFold(scheme, "basic") && len(value)%4 == 0 && !isWordy(value)
	// As curl's option, the value is no word of a sentence.
	sent := strings.HasPrefix(before(text, i, len(`-H "Authorization`)), "-H ") && !referenceWords.inText(value) && !envChars.all(value)
	if looksRandom(value) && !isExpression(value) || known && (isMixed(value) || basic || sent) {
		s.add(start, start+len(value), "authorization", byContext)
	}
	return resumeAfter(i, start+len(value))
}

var cookieChars = newCharset(alnumBytes + "-._~+/=%|")

// findCookies removes the session cookies from the header that starts at i.
func (s *scan) findCookies(i int) {
	const maxCookies = 32
	for range maxCookies {
		i = blanks.skip(s.text, i, 2)
		equals := nameChars.skip(s.text, i, maxName)
		if at(s.text, equals) != '=' {
			return
		}
		end := cookieChars.skip(s.text, equals+1, maxValue)
		if containsFold(s.text[i:equals], "sess", "sid", "auth", "jwt") && looksRandom(s.text[equals+1:end]) {
			s.add(equals+1, end, "session-cookie", byContext)
		}
		if at(s.text, end) != ';' {
			return
		}
		i = end + 1
	}
}

var webhookChars = newCharset(alnumBytes + "-_/")

// findWebhook removes the path of a chat webhook, which is its only credential.
func (s *scan) findWebhook(i int) {
	end := webhookChars.skip(s.text, i, 256)
	path := s.text[i:end]
	if last := path[strings.LastIndexByte(path, '/')+1:]; len(last) >= 20 && looksRandom(last) && !isMasked(last) && !isDigest(last) {
		s.add(i, end, "webhook-url", byContext)
	}
}

var signatureChars = newCharset(alnumBytes + "%+/-_~")

// findURLSignature removes what makes a signed link work, given the bounds of
// its parameter's name.
func (s *scan) findURLSignature(start, i int) {
	end := signatureChars.skip(s.text, i, 512)
	if oneOf(at(s.text, start-1), "?&-") && end-i >= 32 && looksRandom(s.text[i:end]) {
		s.add(i, end, "url-signature", byContext)
	}
}

// findTelegramToken looks around the colon of a bot's "id:key".
func (s *scan) findTelegramToken(colon int) {
	start, end := digits.skipBack(s.text, colon, 12), base64URL.skip(s.text, colon+1, maxName)
	if colon-start >= 8 && end-colon > 32 {
		s.add(start, end, "telegram-bot-api-token", byFormat)
	}
}
