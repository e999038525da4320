// Package login has the app start, without its window, when the user logs in.
package login

import (
	"os"
	"path/filepath"

	"cairn/backend/home"
)

// The flags of the app that an entry passes.
const (
	HiddenFlag = "hidden"
	HomeFlag   = "home"
)

// An Entry is the command that the system runs at login. A user has at most one.
type Entry []string

// For returns the entry that opens this program on a vault. It names the vault, since a login has little of the shell's environment.
func For(vault home.Dir) (Entry, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err == nil {
		err = home.CheckLasting(self)
	}
	return Entry{self, "--" + HiddenFlag, "--" + HomeFlag, string(vault)}, err
}
