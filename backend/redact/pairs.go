package redact

import "strings"

// These rules find a secret by the user name or key id that it is paired with,
// or by words that come after it.

var (
	accountChars    = newCharset(alnumBytes + "-._@+")
	quotedWordChars = newCharset(alnumBytes + "-._~%+!$&*=@#^?\"'`")
	loginLinks      = newWordSet("is are with as details")
)

// findLoginPair reads login("ana", "x") or "login is ana / x" from the end of
// a word such as "login", and returns the end of the password or 0.
func (s *scan) findLoginPair(i int) int {
	text := s.text
	i = letters.skip(text, i, 2)
	if open := strings.IndexByte(after(text, i, 2), '('); open >= 0 {
		user, ok := readQuoted(text, i+open+1)
		if !ok || at(text, user.end+1) != ',' {
			return 0
		}
		if v, ok := readQuoted(text, blanks.skip(text, user.end+2, 2)); ok {
			return s.addValue(passName, v)
		}
		return 0
	}
	if word, end := wordAfter(text, i); loginLinks.has(word) {
		i = end
	} else if at(text, i) != ':' {
		return 0
	}
	start := blanks.skip(text, skipOperator(text, i), 4)
	userEnd := accountChars.skip(text, start, maxName)
	divider := blanks.skip(text, userEnd, 1)
	if letters.count(text[start:userEnd]) < 2 || at(text, divider) != '/' && (at(text, userEnd) != ':' || at(text, userEnd+1) == ' ') {
		return 0
	}
	v := readValue(text[:min(len(text), divider+maxName)], blanks.skip(text, divider+1, 1))
	if strings.ContainsAny(v.text, "/:") {
		return 0
	}
	return s.addValue(passName, v)
}

// findPasswordBefore reads "X is my password" and "X as the password"
// backwards from the start of the last word.
func (s *scan) findPasswordBefore(i int) {
	article, i := wordBefore(s.text, i)
	if article != "the" && article != "my" && article != "your" {
		return
	}
	if link, i := wordBefore(s.text, i); (link == "as" || link == "is") && i > 0 {
		start := quotedWordChars.skipBack(s.text, i-1, maxName)
		s.addValue(passName, readValue(s.text, start))
	}
}

// findPipedPassword reads `echo X | sudo -S` backwards from the option at i.
func (s *scan) findPipedPassword(i int) {
	line := lineBefore(s.text, i, 160)
	echo := strings.LastIndex(line, "echo ")
	if echo < 0 || !strings.Contains(line[echo:], "|") {
		return
	}
	v := readValue(s.text, i-len(line)+echo+len("echo "))
	v.form = max(v.form, setting)
	s.addValue(passwordName, v)
}

// findDSNPassword reads the user:password@tcp(host) of Go's MySQL driver
// backwards from the "@".
func (s *scan) findDSNPassword(end int) {
	start := userinfoChars.skipBack(s.text, end, maxName)
	if _, password, ok := strings.Cut(s.text[start:end], ":"); ok {
		s.addValue(passwordName, literal{password, end - len(password), end, setting})
	}
}

var awsSecretChars = newCharset(alnumBytes + "+/")

// findAWSSecret looks after a key id for its secret, which has no prefix and
// is often pasted with no label, from the CSV file that it comes in.
func (s *scan) findAWSSecret(i int) {
	const reach, length = 80, 40
	for limit := i + reach; i < limit; i++ {
		end := awsSecretChars.skip(s.text, i, length+1)
		if word := after(s.text, i, end-i); len(word) == length && looksRandom(word) && !isDigest(word) {
			s.add(i, end, "aws-secret-key", byFormat)
			return
		}
		i = end
	}
}
