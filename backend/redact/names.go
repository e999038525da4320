package redact

import "strings"

// A nameClass is what a name such as DB_PASSWORD says about its value. The
// vaguer the name, the more the value itself must look like a secret.
type nameClass uint8

const (
	plainName    nameClass = iota
	keyName                // key, auth: mostly not secret
	tokenName              // token: often a word of a lexer or a model
	secretName             // api_key, client_secret
	passName               // pass, pw: a password, or something else entirely
	passwordName           // password: any value at all
	pinName
)

const maxName = 80

var (
	passwordWords = []string{
		"password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord", "mot de passe",
		"contraseña", "lösenord", "hasło", "пароль", "Пароль", "密码", "密碼", "パスワード", "비밀번호",
	}
	passWords     = newWordSet("pass pwd pw psk senha")
	passCompounds = newWordSet("adminpass dbpass keypass masterauth requirepass rootpass sshpass storepass userpass")
	// ticketQualifiers make "pass" a ticket or a round.
	ticketQualifiers = newWordSet("boarding bus compiler day final first last next rail render season second ski third")

	// nameSuffixes may follow the telling word: API_KEY_PROD.
	nameSuffixes = newWordSet("prod production dev staging test live old new value confirm confirmation data base b v")

	secretQualifiers = newWordSet(`access account admin api app auth bearer bot client consumer deploy encryption hmac
		jwt licence license master oauth personal private refresh secret security service session shared signing subscription webhook`)
	publicQualifiers = newWordSet(`cache cancellation continuation cursor dedupe foreign host idempotency lookup map next object
		page pagination partition primary pub public publishable row site sort sync unique`)
	pinQualifiers = newWordSet("atm bank card credit debit my phone sim")
	pinOwners     = newWordSet("account alarm atm bank card code door mastercard phone safe sim visa")
)

func classifyName(name string) nameClass {
	if !isASCII(name) || strings.Contains(name, " ") {
		for _, word := range passwordWords {
			if hasSuffixFold(name, word) {
				return passwordName
			}
		}
	}
	word, rest := lastWord(name)
	for nameSuffixes.has(word) {
		word, rest = lastWord(rest)
	}
	qualifier, _ := lastWord(rest)
	return classifyWord(word, qualifier, envChars.all(name))
}

func classifyWord(word, qualifier string, env bool) nameClass {
	switch {
	case hasSuffixFold(word, "secret"), hasSuffixFold(word, "apikey"), hasSuffixFold(word, "secretkey"),
		hasSuffixFold(word, "accesskey"), hasSuffixFold(word, "authtoken"), hasSuffixFold(word, "accesstoken"):
		return secretName
	case strings.EqualFold(word, "token"):
		return qualify(tokenName, qualifier, env)
	case strings.EqualFold(word, "key"):
		return qualify(keyName, qualifier, env)
	case strings.EqualFold(word, "auth"):
		if env && qualifier != "" {
			return tokenName
		}
		return keyName
	case hasPrefixFold(word, "credential"), strings.EqualFold(word, "bearer"):
		return tokenName
	case passCompounds.has(word):
		return passwordName
	case passWords.has(word) && !ticketQualifiers.has(qualifier):
		if env && qualifier != "" {
			return passwordName
		}
		return passName
	case strings.EqualFold(word, "pin") && (word == "PIN" && qualifier == "" || pinQualifiers.has(qualifier)):
		return pinName
	}
	for _, suffix := range passwordWords {
		if hasSuffixFold(word, suffix) {
			return passwordName
		}
	}
	return plainName
}

func qualify(class nameClass, qualifier string, env bool) nameClass {
	switch {
	case publicQualifiers.has(qualifier):
		return plainName
	case secretQualifiers.has(qualifier):
		return secretName
	case env && qualifier != "":
		return tokenName
	}
	return class
}

func (c nameClass) kind() string {
	switch c {
	case passName, passwordName:
		return "password"
	case pinName:
		return "pin"
	case tokenName:
		return "token"
	}
	return "secret"
}
