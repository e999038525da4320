package redact

import "sync"

// A cue is a keyword that announces a secret with no format of its own.
type cue uint8

const (
	nameCue cue = iota
	phraseCue
	foreignKeyCue
	callCue
	urlCue
	pemCue
	puttyCue
	authorizationCue
	cookieCue
	commandCue
	sqlCue
	webhookCue
	loginCue
	pipeCue
	dsnCue
	signatureCue
	telegramCue
	seedCue
	backupCodeCue
)

var cueIndex = sync.OnceValue(func() *keywordIndex[cue] {
	index := new(keywordIndex[cue])
	// Where two keywords start alike, the first added is tried first.
	index.add("authorization", authorizationCue)
	index.add("cookie:", cookieCue)
	index.add("://", urlCue)
	index.add("private key", pemCue)
	index.add("private-lines:", puttyCue)
	index.add("identified by", sqlCue)
	index.add("/api/webhooks/", webhookCue)
	index.add("hooks.slack.com/", webhookCue)
	index.add("login", loginCue)
	index.add("creds", loginCue)
	index.add("sudo -s", pipeCue)
	index.add("--password-stdin", pipeCue)
	index.add("@tcp(", dsnCue)
	index.add("sig=", signatureCue)
	index.add("signature=", signatureCue)
	index.add(":aa", telegramCue)
	for _, label := range []string{"seed phrase", "seed words", "recovery phrase", "mnemonic"} {
		index.add(label, seedCue)
	}
	index.add("recovery code", backupCodeCue)
	index.add("backup code", backupCodeCue)
	for _, word := range []string{"キー", "トークン", "密钥", "令牌", "ключ", "токен", "schlüssel"} {
		index.add(word, foreignKeyCue)
	}
	for _, call := range []string{"jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(", "createhmac(", "convertto-securestring"} {
		index.add(call, callCue)
	}
	for _, flag := range passwordFlags {
		index.add(flag.command, commandCue)
	}
	for _, word := range passwordWords {
		if !letters.all(word) {
			index.add(word, phraseCue)
		}
	}
	for _, word := range []string{
		"pass", "pwd", "pw:", "pw=", "pw ", "psk", "kennwort", "wachtwoord", "senha", "pin",
		"secret", "token", "key", "auth", "bearer", "credential",
	} {
		index.add(word, nameCue)
	}
	return index
})

// findCued finds the secrets that only the text around them gives away.
func (s *scan) findCued() {
	index := cueIndex()
	for i, bucket := index.next(s.text, 0); bucket != nil; i, bucket = index.next(s.text, i) {
		resume := i + 1
		for _, k := range bucket {
			if hasPrefixFold(s.text[i:], k.text) {
				resume = max(resume, s.followCue(k, i))
				break
			}
		}
		i = resume
	}
}

// resumeAfter says where to go on when a rule has turned down the word between
// start and end. A short word may hold another cue. A very long one, such as
// "key=key=key=…", is not read again from each cue in it.
func resumeAfter(start, end int) int {
	const long = 400
	if end-start < long {
		return start
	}
	return end - maxName
}

// followCue returns where the search goes on.
func (s *scan) followCue(k keyword[cue], start int) int {
	end := start + len(k.text)
	switch k.value {
	case nameCue:
		return s.findNamedValue(start)
	case phraseCue:
		n := name{class: passwordName, start: start, end: end}
		s.findColumn(n)
		return max(end, s.findValueAfter(n))
	case foreignKeyCue:
		return max(end, s.findValueAfter(name{class: keyName, start: start, end: end}))
	case callCue:
		s.findSecretArgument(end)
	case urlCue:
		s.findURLPassword(end)
	case pemCue:
		return s.findPEM(start, end)
	case puttyCue:
		return s.findKeyBody(digits.skip(s.text, blanks.skip(s.text, end, 2), 4))
	case authorizationCue:
		return s.findAuthorization(end)
	case cookieCue:
		s.findCookies(end)
	case commandCue:
		s.findPasswordFlag(k.text, start)
	case sqlCue:
		if v := readValue(s.text, blanks.skip(s.text, end, 4)); v.form == quoted && (uppers[s.text[start]] || at(s.text, v.end+1) == ';') {
			s.addValue(passwordName, v)
		}
	case webhookCue:
		s.findWebhook(end)
	case loginCue:
		s.findLoginPair(end)
	case pipeCue:
		s.findPipedPassword(start)
	case dsnCue:
		s.findDSNPassword(start)
	case signatureCue:
		s.findURLSignature(start, end)
	case telegramCue:
		s.findTelegramToken(start)
	case seedCue:
		s.findSeedPhrase(end)
	case backupCodeCue:
		s.findBackupCodes(end)
	}
	return end
}
