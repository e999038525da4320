package vault

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"strings"
	"testing"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// The fixture has the real parameters. The other tests need not pay for them.
func init() {
	newStretching = func() *stretching { return &stretching{randomBytes(stretchSaltSize), 64, 1, 1} }
}

func TestAReleasedKeyringOpensByItsPassphraseAndItsRecoveryKey(t *testing.T) {
	const dataKey = "90dda53669f7cf0eb999e69e5088950078111c9d50b1d5a3dd4395eecfed1825"
	encoded := must(os.ReadFile("testdata/keyring-1.json"))(t)
	for _, secret := range []schema.Secret{{Passphrase: "Café Zürich 900"}, {RecoveryKey: "TJ31-2HK6-CJZM-K7BV-TVQS-7C1S-T99T-T0JR-M2SR-EGPA-MVQ7-GFJF-82WS-4D8T"}} {
		if got := hex.EncodeToString(must(OpenKeyring(encoded, "", nil, secret))(t).data); got != dataKey {
			t.Errorf("%+v gives %s", secret, got)
		}
	}
}

func TestAPassphraseIsTheSameHoweverItIsEncoded(t *testing.T) {
	data := randomBytes(keySize)
	ring := keyring{}.withPassphrase("Café Zürich 900", data)
	for _, typed := range []string{"Cafe\u0301 Zu\u0308rich 900", "\uFEFFCafé Zürich 900 \r\n", "Café\u00a0Zürich ９００"} {
		if got, err := ring.openByPassphrase(typed); !bytes.Equal(got, data) {
			t.Errorf("%q: %v", typed, err)
		}
	}
	for _, typed := range []string{"café Zürich 900", "Cafe Zurich 900", "CaféZürich900", strings.Repeat("x", 1<<20)} {
		if _, err := ring.openByPassphrase(typed); !errors.Is(err, ErrWrongSecret) {
			t.Errorf("%.20q: %v", typed, err)
		}
	}
}

func TestANewPassphraseMustBeFitToType(t *testing.T) {
	for typed, want := range map[string]memory.Code{
		"来週は京都で会議が": "", "12345678": "", "1234567": memory.Invalid, "   abc      ": memory.Invalid, "two\nlines here": memory.Invalid,
		"bad bytes \xff": memory.Invalid, strings.Repeat("x", MaxPassphraseBytes+1): memory.TooLarge,
	} {
		if err := CheckNewPassphrase(typed); memory.CodeOf(err) != want {
			t.Errorf("%.20q: %v", typed, err)
		}
	}
}

func TestAKeyringCannotAskForEndlessWork(t *testing.T) {
	salt := randomBytes(stretchSaltSize)
	for _, asked := range []*stretching{nil, {salt, 1 << 31, 3, 4}, {salt, 64, 1 << 31, 4}, {salt, 64, 0, 4}, {salt, 64, 3, 0}, {salt, 64, 3, 255}, {nil, 64, 3, 4}} {
		ring := keyring{Version: keyringVersion, Slots: []slot{{Kind: schema.PassphraseSlot, Argon2: asked}}}
		if _, err := OpenKeyring(ring.encode(), "", nil, schema.Secret{Passphrase: firstPassphrase}); memory.CodeOf(err) != memory.Damaged {
			t.Errorf("%+v: %v", asked, err)
		}
	}
}
