// Package home says where Cairn keeps its files, and writes them safely.
package home

import (
	"os"
	"path/filepath"
	"runtime"

	"cairn/backend/memory"
)

// A Dir is the absolute path of the folder that holds one vault.
type Dir string

// Find returns CAIRN_HOME, or Cairn's place in the system's data folder.
func Find() (Dir, error) {
	if set := os.Getenv("CAIRN_HOME"); set != "" {
		abs, err := filepath.Abs(set)
		return Dir(abs), err
	}
	data, err := dataDir()
	if err != nil {
		return "", memory.Errorf(memory.Invalid, "Cairn cannot find your data folder: %w.", err).
			WithHint("Set CAIRN_HOME to the folder that should hold the vault.")
	}
	return Dir(filepath.Join(data, "cairn")), nil
}

func dataDir() (string, error) {
	switch runtime.GOOS {
	case "darwin":
		return os.UserConfigDir()
	case "windows":
		// Not the roaming folder: a live database must not be synced.
		return os.UserCacheDir()
	}
	if xdg := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(xdg) {
		return xdg, nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, ".local", "share"), err
}

// Models returns CAIRN_MODELS, or Cairn's place in the system's cache folder.
func Models() (string, error) {
	if set := os.Getenv("CAIRN_MODELS"); set != "" {
		return filepath.Abs(set)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", memory.Errorf(memory.Invalid, "Cairn cannot find your cache folder: %w.", err).
			WithHint("Set CAIRN_MODELS to the folder that should hold models.")
	}
	return filepath.Join(cache, "cairn", "models"), nil
}

// Create makes the folder, readable by its owner alone, if it is missing. It fails for one that is read-only.
func (d Dir) Create() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return memory.Errorf(memory.Unavailable, "Cairn cannot use its folder: %w.", err).
			WithHint("Set CAIRN_HOME to a folder that you can write to.")
	}
	if err := checkWritable(string(d)); err != nil {
		return memory.Errorf(memory.Unavailable, "Cairn's folder, %s, cannot be written to: %w.", d, err).
			WithHint("Make it writable, or copy it to where you can write and set CAIRN_HOME to the copy. The vault was left as it is.")
	}
	return nil
}

// Join returns the path of a file in the folder.
func (d Dir) Join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Lock is the file that the vault's owner holds locked.
func (d Dir) Lock() string { return d.Join("owner.lock") }

// Log is the service's log, which never holds remembered text.
func (d Dir) Log() string { return d.Join("logs", "service.log") }

// CrashLog is where the service leaves its stack if it crashes.
func (d Dir) CrashLog() string { return d.Join("logs", "crash.log") }
