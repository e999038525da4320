package charset

import (
	"testing"

	"golang.org/x/text/encoding"
)

func TestOfFindsHowATextWasSaved(t *testing.T) {
	for _, text := range []string{"{}", "ship it 🚀\n", "We chose “Postgres” – it’s cheap…\n", "Мы выбрали Postgres для биллинга.\n", "# メモ\n\n請求には Postgres を使います。\n"} {
		for saved, encodings := range map[string][]encoding.Encoding{text: {encoding.Nop, little, big}, Mark + text: append(wide, encoding.Nop)} {
			for _, want := range encodings {
				raw, err := want.NewEncoder().Bytes([]byte(saved))
				if got := Of(raw); err != nil || got != want {
					t.Errorf("%q in %v: got %v, %v", saved, want, got, err)
				}
			}
		}
	}
	for _, narrow := range []string{"", "caf\xe9", "{}\n\x00\x00\x00\x00\x00\x00"} {
		if got := Of([]byte(narrow)); got != encoding.Nop {
			t.Errorf("%q: got %v", narrow, got)
		}
	}
}
