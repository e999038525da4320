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
	if looksRandom(value) && !isExpression(value) || known && (isMixed(value) || basic) {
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

// A passwordFlag is a short option that takes a password in one command and
// means something else in the next.
type passwordFlag struct {
	command  string
	flags    []string
	attached bool // -pSECRET; with a space, the word is another argument
	withUser bool // user:SECRET
}

var passwordFlags = []passwordFlag{
	{command: "mysql", flags: []string{" -p"}, attached: true},
	{command: "mariadb", flags: []string{" -p"}, attached: true},
	{command: "curl ", flags: []string{" -u", " --user"}, withUser: true},
	{command: "sshpass", flags: []string{" -p"}},
	{command: "docker login", flags: []string{" -p"}},
	{command: "az login", flags: []string{" -p"}},
	{command: "mongosh", flags: []string{" -p"}},
	{command: "redis-cli", flags: []string{" -a"}},
	{command: "sqlcmd", flags: []string{" -P"}},
}

func (s *scan) findPasswordFlag(command string, start int) {
	line := commandLine(s.text, start)
	for _, f := range passwordFlags {
		if f.command != command {
			continue
		}
		for _, flag := range f.flags {
			if i := strings.Index(line, flag); i >= 0 {
				s.readFlagValue(f, start+i+len(flag))
			}
		}
	}
}

// commandLine returns the command at start, with its continuation lines.
func commandLine(text string, start int) string {
	line := after(text, start, 320)
	for i := range len(line) {
		if line[i] == '\n' && at(line, i-1) != '\\' || oneOf(line[i], "|&") && at(line, i-1) == ' ' {
			return line[:i]
		}
	}
	return line
}

func (s *scan) readFlagValue(f passwordFlag, i int) {
	if oneOf(at(s.text, i), " =") {
		if f.attached {
			return
		}
		i++
	}
	v := readValue(s.text, i)
	if f.withUser {
		user, password, _ := strings.Cut(v.text, ":")
		v.text, v.start = password, v.start+len(user)+1
	}
	// docker run mysql -p3306:3306
	if f.attached && isVersion(v.text) || at(v.text, 0) == '-' {
		return
	}
	v.form = max(v.form, setting)
	s.addValue(passwordName, v)
}
