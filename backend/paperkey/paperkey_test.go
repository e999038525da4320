package paperkey

import (
	"bytes"
	"strings"
	"testing"

	"cairn/backend/memory"
)

// Keys on paper outlast every release, so this spelling never changes.
const spelt = "000G-40R4-0M30-E209-185G-R38E-1ZRF-3WQK-YKTZ-DXZR-Z7XF-QZ7X-ZVZZ-KQ49"

var key = []byte("\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\xfa\xfb\xfc\xfd\xfe\xff")

func wantKey(t *testing.T, typed string) {
	t.Helper()
	if got, err := Parse(typed); !bytes.Equal(got, key) {
		t.Errorf("%q: %x, %v", typed, got, err)
	}
}

func TestTheSpellingIsFixed(t *testing.T) {
	if got := Format(key); got != spelt {
		t.Fatalf("got %s", got)
	}
}

func TestAKeyIsReadHoweverItWasCopied(t *testing.T) {
	for _, change := range [][]string{
		{}, {"-", ""}, {"-", " "}, {"-", "\u2013"}, {"-", "\r\n"}, {"-", "\u00a0\u200b"}, {"0", "O", "1", "l", "V", "u"}, {"1", "I"}, {"0", "\uff10", "G", "\uff27"},
	} {
		typed := strings.NewReplacer(change...).Replace(spelt)
		wantKey(t, typed)
		wantKey(t, "\uFEFF “"+strings.ToLower(typed)+"”.\n")
	}
	wantKey(t, "Cairn recovery key\r\n\r\n"+spelt+"\r\n\r\nVault: 019b56a1-7c00-7000-8000-000000000000\r\n")
}

func TestOneSlipIsPutRightAnywhere(t *testing.T) {
	letters := strings.ReplaceAll(spelt, "-", "")
	for i := range len(letters) {
		wantKey(t, letters[:i]+"K"+letters[i+1:])
		wantKey(t, letters[:i]+"Ж"+letters[i+1:])
		if i > 0 {
			wantKey(t, letters[:i-1]+letters[i:i+1]+letters[i-1:i]+letters[i+1:])
		}
	}
}

func TestWhatIsNoKeyIsRefusedWithoutRepeatingIt(t *testing.T) {
	for typed, want := range map[string]memory.Code{
		"": memory.Invalid, spelt[5:]: memory.Invalid, spelt + "7": memory.Invalid, "ZZ" + spelt[2:]: memory.Invalid,
		strings.Repeat(spelt, 1000): memory.TooLarge,
	} {
		if _, err := Parse(typed); memory.CodeOf(err) != want || strings.Contains(err.Error(), spelt[5:14]) {
			t.Errorf("%.20q: %v", typed, err)
		}
	}
}
