package home

import (
	"regexp"

	"cairn/backend/memory"
)

// passing matches an app on its disk image, and the random folder that macOS runs one from until the user has moved it.
var passing = regexp.MustCompile(`/AppTranslocation/|^/Volumes/Cairn( \d+)?/Cairn\.app/`)

// CheckLasting refuses a path to one of Cairn's programs that would soon lead nowhere, before it is written down.
func CheckLasting(program string) error {
	if passing.MatchString(program) {
		return memory.Errorf(memory.Invalid, "Cairn is running from a temporary place.").
			WithHint("Quit Cairn, drag it to Applications, and open it from there.")
	}
	return nil
}
