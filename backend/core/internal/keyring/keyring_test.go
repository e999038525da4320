package keyring

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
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
		if got := hex.EncodeToString(must(UnlockCopy(encoded, "", nil, secret))(t).Data); got != dataKey {
			t.Errorf("%+v gives %s", secret, got)
		}
	}
}

func TestAPassphraseIsTheSameHoweverItIsEncoded(t *testing.T) {
	data := randomBytes(KeySize)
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
		"bad bytes \xff": memory.Invalid, strings.Repeat("x", maxPassphraseBytes+1): memory.TooLarge,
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
		if _, err := UnlockCopy(ring.encode(), "", nil, schema.Secret{Passphrase: "heron by the sluice"}); memory.CodeOf(err) != memory.Damaged {
			t.Errorf("%+v: %v", asked, err)
		}
	}
}

func TestTheRecoveryKeyOpensItsSlotAndNoOther(t *testing.T) {
	dir := t.TempDir()
	must(Create(dir, nil))(t)
	opened := must(Unlock(dir, nil, schema.Secret{}))(t)
	recovery := must(opened.recoverySecret())(t)
	for _, s := range opened.ring().Slots {
		key, err := opened.ring().unwrap(s, recovery)
		if fits := err == nil && bytes.Equal(key, opened.Data); fits != (s.Kind == schema.RecoverySlot) {
			t.Errorf("slot %s: fits = %v", s.Kind, fits)
		}
	}
	if len(opened.ring().Slots) != 2 {
		t.Errorf("%d slots", len(opened.ring().Slots))
	}
	if ring := must(os.ReadFile(filepath.Join(dir, FileName)))(t); bytes.Contains(ring, []byte(hex.EncodeToString(opened.Data))) {
		t.Error("the keyring holds the data key")
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
