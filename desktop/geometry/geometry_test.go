package geometry

import (
	"os"
	"testing"

	"cairn/backend/home"
)

func TestOnlyASensibleSizeIsRestored(t *testing.T) {
	vault := home.Dir(t.TempDir())
	usual := Load(vault)
	if err := os.Mkdir(vault.Join("desktop"), 0o700); err != nil {
		t.Fatal(err)
	}
	for saved, want := range map[string]Size{
		`{"width":900,"height":600,"maximised":true}`: {900, 600, true},
		`{"width":90,"height":60}`:                    {MinWidth, MinHeight, false},
		`{"width":900000,"height":600}`:               usual,
		`{"width":-1,"height":600}`:                   usual,
		`{"width":9`:                                  usual,
	} {
		if err := os.WriteFile(file(vault), []byte(saved), 0o600); err != nil || Load(vault) != want {
			t.Errorf("%s gave %v (%v), want %v", saved, Load(vault), err, want)
		}
	}
}
