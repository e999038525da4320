package ingest

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/ingest/internal/formats"
)

// Inputs returns the source's transcripts as they are now, and no other file.
func (s Source) Inputs() []string {
	var inputs []string
	for _, file := range s.survey().files {
		inputs = append(inputs, file.name)
	}
	if s.ID == cursorID {
		return withoutStoredChats(inputs)
	}
	return inputs
}

// WatchDirs returns the folders in which the source's files change or appear. A watch on each, not
// recursive, is enough; ask again when a folder appears in one of them.
func (s Source) WatchDirs() []string {
	return slices.Sorted(maps.Keys(s.survey().folders))
}

// withoutStoredChats drops the agent transcripts whose chats Cursor's database also holds.
func withoutStoredChats(inputs []string) []string {
	global := slices.IndexFunc(inputs, func(name string) bool { return filepath.Base(filepath.Dir(name)) == "globalStorage" })
	idOf := func(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }
	var ids []string
	for _, name := range inputs {
		if filepath.Ext(name) != ".vscdb" {
			ids = append(ids, idOf(name))
		}
	}
	if global < 0 || len(ids) == 0 {
		return inputs
	}
	stored := formats.CursorChats(context.Background(), inputs[global], ids)
	return slices.DeleteFunc(inputs, func(name string) bool { return stored[idOf(name)] })
}

// A survey is what lies under a source's roots now.
type survey struct {
	files   []job
	folders map[string]bool
}

func (s Source) survey() survey {
	found := survey{folders: map[string]bool{}}
	for _, c := range clients() {
		if c.id != s.ID {
			continue
		}
		var patterns [][]string
		for _, pattern := range c.patterns {
			patterns = append(patterns, strings.Split(pattern, "/"))
		}
		for _, root := range s.Paths {
			found.search(root, patterns)
		}
	}
	return found
}

// search matches the patterns below dir. filepath.Glob would take a "[" in the home's name for a pattern.
func (s *survey) search(dir string, patterns [][]string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	s.folders[dir] = true
	for _, entry := range entries {
		var deeper [][]string
		wanted := false
		for _, pattern := range patterns {
			if matched, _ := filepath.Match(pattern[0], entry.Name()); matched && len(pattern) > 1 {
				deeper = append(deeper, pattern[1:])
			} else if matched {
				// Some versions of Claude Code kept subagents beside the transcripts.
				wanted = !strings.HasPrefix(entry.Name(), "agent-")
			}
		}
		if !wanted && (deeper == nil || entry.Type().IsRegular()) {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(name); {
		case err != nil:
		case info.IsDir() && deeper != nil:
			s.search(name, deeper)
		case info.Mode().IsRegular() && wanted:
			s.files = append(s.files, job{name: name, size: info.Size(), modified: info.ModTime()})
		}
	}
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
