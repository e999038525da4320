package ingest_test

import (
	"path/filepath"
	"slices"
	"testing"

	"cairn/backend/ingest"
)

func TestDiscoverFindsTranscriptsAndNothingBesideThem(t *testing.T) {
	for goos, applications := range map[string]string{
		"linux":  ".config",
		"darwin": "Library/Application Support", "windows": "AppData/Roaming",
	} {
		t.Run(goos, func(t *testing.T) {
			home := filepath.Join(t.TempDir(), "Zoë [1]")
			want := map[string][]string{
				"claude-code": {".claude/projects/-code/a.jsonl"},
				"cursor":      {applications + "/Cursor/User/globalStorage/state.vscdb", ".cursor/projects/code/agent-transcripts/a/a.jsonl"},
				"codex":       {".codex/sessions/2026/03/02/rollout-a.jsonl", ".codex/archived_sessions/rollout-b.jsonl.zst"},
				"gemini-cli":  {".gemini/tmp/code/chats/session-a.jsonl"},
				"cline": {
					".cline/data/sessions/a/a.messages.json",
					applications + "/Code/User/globalStorage/saoudrizwan.claude-dev/tasks/1/ui_messages.json",
				},
			}
			for _, names := range want {
				for i, name := range names {
					names[i] = write(t, home, name, "12345")
				}
			}
			for _, name := range []string{
				".claude/.credentials.json", ".claude/projects/-code/agent-1.jsonl", ".claude/projects/-code/a/subagents/b.jsonl", ".codex/auth.json",
				".gemini/oauth_creds.json", ".gemini/tmp/code/logs.json", ".cline/data/secrets.json", ".cursor/projects/code/mcp-auth.json",
			} {
				write(t, home, name, "private")
			}
			sources := ingest.Discover(ingest.Env{GOOS: goos, Home: home})
			if len(sources) != len(want) {
				t.Fatalf("got %+v", sources)
			}
			for _, source := range sources {
				checkSource(t, source, want[source.ID])
			}
		})
	}
}

func checkSource(t *testing.T, source ingest.Source, files []string) {
	if !slices.Equal(source.Inputs(), files) || source.Files != len(files) || source.Bytes != int64(5*len(files)) || source.Modified.IsZero() {
		t.Errorf("got %+v with inputs %q", source, source.Inputs())
	}
	for _, dir := range append(source.Paths, filepath.Dir(files[0])) {
		if !slices.Contains(source.WatchDirs(), dir) {
			t.Errorf("%s is not among %q", dir, source.WatchDirs())
		}
	}
}

func TestDiscoverHonoursTheClientsVariables(t *testing.T) {
	for variable, name := range map[string]string{
		"CLAUDE_CONFIG_DIR":      "projects/-code/a.jsonl",
		"CODEX_HOME":             "sessions/2026/03/02/rollout-a.jsonl",
		"GEMINI_CLI_HOME":        ".gemini/tmp/code/chats/session-a.json",
		"CLINE_DIR":              "data/sessions/a/a.messages.json",
		"CLINE_DATA_DIR":         "tasks/1/ui_messages.json",
		"CLINE_SESSION_DATA_DIR": "a/a.messages.json",
		"XDG_CONFIG_HOME":        "Cursor/User/workspaceStorage/w/state.vscdb",
		"npm_config_cache":       "_npx/1/node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl",
	} {
		values := map[string]string{variable: t.TempDir()}
		path := write(t, values[variable], name, "")
		sources := ingest.Discover(ingest.Env{GOOS: "linux", Home: t.TempDir(), Getenv: func(name string) string { return values[name] }})
		if len(sources) != 1 || !slices.Equal(sources[0].Inputs(), []string{path}) {
			t.Errorf("%s: got %+v", variable, sources)
		}
	}
}
