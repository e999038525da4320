package home

import "testing"

func TestAppThatWasNotMovedToApplicationsDoesNotLast(t *testing.T) {
	for folder, lasts := range map[string]bool{
		"/Applications":               true,
		"/Volumes/Cairn/Applications": true,
		"/Volumes/Cairn":              false,
		"/Volumes/Cairn 1":            false,
		"/private/var/folders/x1/T/AppTranslocation/5A1E/d": false,
	} {
		if err := CheckLasting(folder + "/Cairn.app/Contents/MacOS/cairn"); (err == nil) != lasts {
			t.Errorf("in %s: got %v", folder, err)
		}
	}
}
