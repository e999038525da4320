package redact_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"cairn/backend/paperkey"
	"cairn/backend/redact"
)

// converse returns the last turn as it is stored, after a trail that has been through JSON between turns.
func converse(t *testing.T, turns ...string) (last string) {
	var trail redact.Trail
	for _, turn := range turns {
		last, _ = redact.Text(turn, redact.Options{Trail: &trail})
		stored, err := json.Marshal(trail)
		if trail = (redact.Trail{Asked: redact.Asks(turn)}); err != nil || json.Unmarshal(stored, &trail) != nil {
			t.Fatal("the trail cannot be stored")
		}
	}
	return last
}

func TestASecretIsKnownWhenItComesAgainOrAnswersAQuestion(t *testing.T) {
	const gone = "[redacted:password]"
	for _, test := range [][]string{
		{"the db password is Vm47!tulip. Vm47!tulip, yes", "the db password is " + gone + ". " + gone + ", yes"},
		{"the db password is Vm47!tulip", "Noted.", "Connecting with `Vm47!tulip`.", "Connecting with `" + gone + "`."},
		{"the db password is Vm47!tulip", "Ran: dbtool -xVm47!tulip ana", "Ran: dbtool -x" + gone + " ana"},
		{"my password is marmalade", "I will use marmalade.", "I will use " + gone + "."},
		{"my password is lantern otter marble", `Using "lantern otter marble"`, `Using "` + gone + `"`},
		{"my card PIN is 7302", "7302 is kept, and so is 73021", "[redacted:pin] is kept, and so is 73021"},
		{"POSTGRES_PASSWORD=postgres", "Start postgres first", "Start postgres first"},
		{"What is the database password?", "Vm47!tulip", gone},
		{"What is the database password?", "it's marmalade", "it's " + gone},
		{"What's your passphrase?", "lantern otter marble quince", gone},
		{"I need the sudo password to go on.", "sure, try Vm47!tulip and tell me", "sure, try " + gone + " and tell me"},
		{"Password:", "Vm47!tulip", "Trying Vm47!tulip", "Trying " + gone},
		{"Which PIN? Please enter your PIN.", "7302", "[redacted:pin]"},
		{"What is the database password?", "I don't know, ask Ben", "I don't know, ask Ben"},
		{"What is the database password?", "nevermind", "nevermind"},
		{"What is the database password?", "It is in config/db.yaml", "It is in config/db.yaml"},
		{"What is the database password?", "ask Ben tomorrow", "ask Ben tomorrow"},
		{"How do I reset the password?", "Run migration 20260102", "Run migration 20260102"},
		{"I need to hash the password first.", "use sha3-256", "use sha3-256"},
		{"Shall I hash the password?", "bcrypt", "bcrypt"},
		{"Shall I hash the password?", "yes, with argon2id", "yes, with argon2id"},
		{"Which password manager do you use?", "KeePassXC2", "KeePassXC2"},
		{"I added the password check. Which branch?", "release2026", "release2026"},
	} {
		turns, want := test[:len(test)-1], test[len(test)-1]
		if got := converse(t, turns...); got != want {
			t.Errorf("%q ends with %q, want %q", turns, got, want)
		}
	}
}

func TestARecoveryKeyIsRemovedHoweverItIsSpelt(t *testing.T) {
	for seed := range 200 {
		key := paperkey.Format(bytes.Repeat([]byte{byte(seed), byte(seed * 7), 91, byte(seed * 31)}, 8))
		lead := strings.Repeat("x", seed%50) + ", it is: "
		for _, spelt := range []string{
			key, strings.ToLower(key), strings.ReplaceAll(key, "-", " "), strings.ReplaceAll(key, "-", ""), key[:34] + "\n" + key[35:],
		} {
			if got, _ := redact.Text(lead+spelt+".", redact.Options{}); got != lead+"[redacted:cairn-recovery-key]." {
				t.Errorf("%q became %q", spelt, got)
			}
		}
	}
}
