package ingest

import (
	"cmp"
	"path/filepath"
	"time"

	"cairn/backend/ingest/internal/formats"
)

// A Source is one client's history on this machine. It survives a round trip through JSON.
type Source struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Format string `json:"format"`
	// Paths are the folders that hold it. Give Run Inputs, not these: credentials lie in some.
	Paths    []string  `json:"paths"`
	Files    int       `json:"files"`
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified,omitzero"`
}

// An Env is the machine to look at.
type Env struct {
	GOOS, Home string
	Getenv     func(string) string
}

// Discover lists the histories on a machine, including those whose folder is still empty. It opens no file.
func Discover(env Env) []Source {
	if env.Getenv == nil {
		env.Getenv = func(string) string { return "" }
	}
	var sources []Source
	for _, c := range clients() {
		source := Source{ID: c.id, Title: c.title, Format: c.format}
		for _, root := range c.roots(env) {
			if filepath.IsAbs(root) && isFolder(root) {
				source.Paths = append(source.Paths, root)
			}
		}
		for _, file := range source.survey().files {
			mark := markFor(file)
			source.Files++
			if source.Bytes += mark.Size; mark.Modified.After(source.Modified) {
				source.Modified = mark.Modified
			}
		}
		if source.Files > 0 || len(source.Paths) > 0 && !c.onlyWithFiles {
			sources = append(sources, source)
		}
	}
	return sources
}

// A client says where a program keeps its history.
type client struct {
	id, title, format string
	roots             func(env Env) []string
	// patterns match the history's files under a root, one element of the path at a time.
	patterns []string
	// onlyWithFiles is set where the root says nothing about the client being installed.
	onlyWithFiles bool
}

const cursorID = "cursor"

func clients() []client {
	return []client{
		{
			id: "claude-code", title: "Claude Code", format: formats.ClaudeCode,
			roots: func(env Env) []string {
				return []string{filepath.Join(env.folder("CLAUDE_CONFIG_DIR", ".claude"), "projects")}
			},
			patterns: []string{"*/*.jsonl"},
		},
		{
			id: cursorID, title: "Cursor", format: formats.CursorDB,
			roots: func(env Env) []string {
				return []string{filepath.Join(env.applications(), "Cursor", "User"), filepath.Join(env.Home, ".cursor", "projects")}
			},
			patterns: []string{
				"globalStorage/state.vscdb", "workspaceStorage/*/state.vscdb",
				"*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*.jsonl", "*/agent-transcripts/*.txt",
			},
		},
		{
			id: "codex", title: "Codex", format: formats.Codex,
			roots: func(env Env) []string {
				root := env.folder("CODEX_HOME", ".codex")
				return []string{filepath.Join(root, "sessions"), filepath.Join(root, "archived_sessions")}
			},
			patterns: []string{"*/*/*/rollout-*.jsonl", "*/*/*/rollout-*.jsonl.zst", "rollout-*.jsonl", "rollout-*.jsonl.zst"},
		},
		{
			id: "gemini-cli", title: "Gemini CLI", format: formats.Gemini,
			roots: func(env Env) []string {
				return []string{filepath.Join(env.folder("GEMINI_CLI_HOME", ""), ".gemini", "tmp")}
			},
			patterns: []string{"*/chats/session-*.json", "*/chats/session-*.jsonl"},
		},
		{
			id: "cline", title: "Cline", format: formats.Cline, roots: clineRoots,
			patterns: []string{"*/*.messages.json", "*/ui_messages.json", "*/api_conversation_history.json"},
		},
		{
			id: "mcp-memory", title: "MCP memory server", format: formats.MCPMemory, onlyWithFiles: true,
			roots: func(env Env) []string { return []string{filepath.Join(env.npmCache(), "_npx")} },
			patterns: []string{
				"*/node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl",
				"*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json",
			},
		},
	}
}

func clineRoots(env Env) []string {
	data := cmp.Or(env.Getenv("CLINE_DATA_DIR"), filepath.Join(env.folder("CLINE_DIR", ".cline"), "data"))
	roots := []string{cmp.Or(env.Getenv("CLINE_SESSION_DATA_DIR"), filepath.Join(data, "sessions")), filepath.Join(data, "tasks")}
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		roots = append(roots, filepath.Join(env.applications(), editor, "User", "globalStorage", "saoudrizwan.claude-dev", "tasks"))
	}
	return roots
}

// folder returns the variable's value, or else the named folder in the home.
func (env Env) folder(variable, inHome string) string {
	return cmp.Or(env.Getenv(variable), filepath.Join(env.Home, inHome))
}

// applications is where desktop programs keep their data.
func (env Env) applications() string {
	switch env.GOOS {
	case "darwin":
		return filepath.Join(env.Home, "Library", "Application Support")
	case "windows":
		return env.folder("APPDATA", "AppData/Roaming")
	}
	return env.folder("XDG_CONFIG_HOME", ".config")
}

func (env Env) npmCache() string {
	if env.GOOS == "windows" {
		return cmp.Or(env.Getenv("npm_config_cache"), filepath.Join(env.folder("LOCALAPPDATA", "AppData/Local"), "npm-cache"))
	}
	return env.folder("npm_config_cache", ".npm")
}
