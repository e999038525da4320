package connect

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"cairn/backend/memory"
)

const (
	windows = "windows"
	macOS   = "darwin"
)

// An Env is the system that clients are looked for on. Every path is resolved from it.
type Env struct {
	GOOS, Home string
	Getenv     func(string) string
}

// SystemEnv returns the Env of the user who runs this process.
func SystemEnv() (Env, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return Env{}, memory.Errorf(memory.Invalid, "Cairn cannot find your home folder: %w.", err).
			WithHint("Set HOME, or USERPROFILE on Windows.")
	}
	return Env{GOOS: runtime.GOOS, Home: user, Getenv: os.Getenv}, nil
}

func (e Env) get(name string) string {
	if e.Getenv == nil {
		return ""
	}
	return e.Getenv(name)
}

func (e Env) inHome(names ...string) string {
	return filepath.Join(append([]string{e.Home}, names...)...)
}

// pathFrom returns the path in a variable, or else fallback. A relative path is ignored: it would name
// one place for Cairn and another for the client.
func (e Env) pathFrom(variable, fallback string) string {
	value := e.get(variable)
	if rest, ok := strings.CutPrefix(value, "~/"); ok {
		return e.inHome(rest)
	}
	if filepath.IsAbs(value) {
		return filepath.Clean(value)
	}
	return fallback
}

func (e Env) xdgConfig() string { return e.pathFrom("XDG_CONFIG_HOME", e.inHome(".config")) }

func (e Env) localAppData() string { return e.pathFrom("LOCALAPPDATA", e.inHome("AppData", "Local")) }

// appConfig is where desktop apps keep their settings.
func (e Env) appConfig() string {
	switch e.GOOS {
	case macOS:
		return e.inHome("Library", "Application Support")
	case windows:
		return e.pathFrom("APPDATA", e.inHome("AppData", "Roaming"))
	}
	return e.xdgConfig()
}

func (e Env) isAbs(path string) bool {
	return filepath.IsAbs(path) || e.GOOS == windows && regexp.MustCompile(`^([A-Za-z]:[\\/]|\\\\)`).MatchString(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// foldersIn lists by prefix. A glob would misread brackets in the name of the user's home.
func foldersIn(parent, prefix string) []string {
	entries, _ := os.ReadDir(parent)
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	return folders
}
