//go:build !windows

package login

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"cairn/backend/home"
)

// Enabled reports whether the system has this very entry: one for another vault, or a program since moved, does not count.
func (e Entry) Enabled() bool {
	path, want, err := e.file()
	stored, readErr := os.ReadFile(path)
	if err != nil || readErr != nil {
		return false
	}
	if runtime.GOOS == "darwin" {
		return string(stored) == want
	}
	// A desktop's own settings switch an entry off by adding a line.
	has := func(line string) bool { return strings.Contains(string(stored)+"\n", "\n"+line+"\n") }
	return has(e.execLine()) && !has("Hidden=true") && !has("X-GNOME-Autostart-enabled=false")
}

// Set adds or removes the entry.
func (e Entry) Set(on bool) error {
	path, content, err := e.file()
	switch {
	case err != nil:
		return err
	case on:
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), home.WriteFile(path, []byte(content), 0o644))
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (e Entry) file() (path, content string, err error) {
	if runtime.GOOS == "darwin" {
		user, err := os.UserHomeDir()
		return filepath.Join(user, "Library", "LaunchAgents", agentLabel+".plist"), e.launchAgent(), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "cairn.desktop"), e.desktopEntry(), err
}
