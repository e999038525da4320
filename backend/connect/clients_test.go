package connect

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cairn/backend/memory"
)

func TestEveryClientOnEverySystem(t *testing.T) {
	const (
		launch    = `"command": "/opt/cairn/cairn", "args": ["mcp", "--client", "ID"], "env": VARS`
		variables = `{"CAIRN_HOME": "/data/Zoë \"#1\" \\ 100%", "CAIRN_MODELS": "/models"}`
	)
	cases := map[string]struct{ file, windowsFile, hooksFile, want string }{
		"claude-desktop": {file: "APP/Claude/claude_desktop_config.json", want: `{"mcpServers": {"cairn": {LAUNCH}}}`},
		"claude-code": {
			file: ".claude.json", hooksFile: ".claude/settings.json",
			want: `{"mcpServers": {"cairn": {"type": "stdio", LAUNCH}}}`,
		},
		"cursor":   {file: ".cursor/mcp.json", hooksFile: ".cursor/hooks.json", want: `{"mcpServers": {"cairn": {LAUNCH}}}`},
		"windsurf": {file: ".codeium/windsurf/mcp_config.json", want: `{"mcpServers": {"cairn": {LAUNCH}}}`},
		"vscode":   {file: "APP/Code/User/mcp.json", want: `{"servers": {"cairn": {"type": "stdio", LAUNCH}}}`},
		"cline":    {file: ".cline/data/settings/cline_mcp_settings.json", want: `{"mcpServers": {"cairn": {LAUNCH, "timeout": 60}}}`},
		"continue": {file: ".continue/mcpServers/cairn.json", want: `{"mcpServers": {"cairn": {LAUNCH}}}`},
		"codex": {
			file: ".codex/config.toml", hooksFile: ".codex/hooks.json",
			want: `{"mcp_servers": {"cairn": {LAUNCH, "startup_timeout_sec": 20}}}`,
		},
		"gemini-cli": {file: ".gemini/settings.json", hooksFile: ".gemini/settings.json", want: `{"mcpServers": {"cairn": {LAUNCH}}}`},
		"opencode": {file: ".config/opencode/opencode.json", want: `{"mcp": {"cairn": {"type": "local", "command": ` +
			`["/opt/cairn/cairn", "mcp", "--client", "ID"], "environment": VARS, "enabled": true}}}`},
		"zed": {
			file: ".config/zed/settings.json", windowsFile: "APP/Zed/settings.json",
			want: `{"context_servers": {"cairn": {LAUNCH}}}`,
		},
	}
	for goos, app := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "AppData/Roaming"} {
		for _, c := range Clients() {
			t.Run(goos+"/"+c.ID, func(t *testing.T) {
				test, env := cases[c.ID], testEnv(t, goos)
				if goos == windows && test.windowsFile != "" {
					test.file = test.windowsFile
				}
				file := strings.Replace(test.file, "APP", app, 1)
				opts := Options{Home: `/data/Zoë "#1" \ 100%`, Models: "/models"}
				if c.Installed(env) || c.Hooks != (test.hooksFile != "") {
					t.Fatalf("in an empty home: installed %t, hooks %t", c.Installed(env), c.Hooks)
				}

				result := mustConnect(t, env, c.ID, opts)
				if len(result.Changes) != 1 || result.Changes[0].Action != Created || len(result.Notes) == 0 || !c.Installed(env) {
					t.Fatalf("first connect: %+v", result)
				}
				want := strings.NewReplacer("ID", c.ID, "VARS", variables).Replace(strings.Replace(test.want, "LAUNCH", launch, 1))
				if got := read(t, env.inHome(file)); !reflect.DeepEqual(meaning(t, file, got), meaning(t, "", want)) {
					t.Fatalf("got %s, want %s", got, want)
				}

				wantHooksThenCleanRemoval(t, env, c, opts, test.hooksFile)
			})
		}
	}
}

func wantHooksThenCleanRemoval(t *testing.T, env Env, c Client, opts Options, hooksFile string) {
	t.Helper()
	opts.Hooks = true
	mustConnect(t, env, c.ID, opts)
	files := configFiles(t, env)
	if c.Hooks {
		wantPhrases(t, files[hooksFile], "hook start --client "+c.ID)
	}
	wantSetup := Setup{Hooks: c.Hooks, Launches: []Launch{{
		testBinary, []string{"mcp", "--client", c.ID}, map[string]string{"CAIRN_HOME": opts.Home, "CAIRN_MODELS": opts.Models},
	}}}
	if got := configured(t, env, c.ID); !reflect.DeepEqual(got, wantSetup) {
		t.Fatalf("got %+v, want %+v", got, wantSetup)
	}
	for _, change := range mustConnect(t, env, c.ID, opts).Changes {
		if change != (Change{Path: change.Path, Action: Unchanged}) || !maps.Equal(files, configFiles(t, env)) {
			t.Fatalf("repeated connect: %+v", change)
		}
	}

	mustDisconnect(t, env, c.ID)
	if left := configFiles(t, env); len(left) > 0 {
		t.Fatalf("left behind: %v", left)
	}
}

func TestOtherLocations(t *testing.T) {
	const legacyCline = ".config/Cursor/User/globalStorage/saoudrizwan.claude-dev"
	const packagedClaude = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
	cases := []struct{ id, goos, variable, present, want string }{
		{"claude-code", "linux", "CLAUDE_CONFIG_DIR=HOME/cc", "", "cc/.claude.json cc/settings.json"},
		{"codex", "linux", "CODEX_HOME=~/cx", "", "cx/config.toml cx/hooks.json"},
		{"gemini-cli", "linux", "GEMINI_CLI_HOME=HOME/g", "", "g/.gemini/settings.json"},
		{"continue", "linux", "CONTINUE_GLOBAL_DIR=HOME/c", "", "c/mcpServers/cairn.json"},
		{"cline", "linux", "CLINE_DIR=HOME/c", "", "c/data/settings/cline_mcp_settings.json"},
		{"cline", "linux", "CLINE_DATA_DIR=HOME/d", "", "d/settings/cline_mcp_settings.json"},
		{"cline", "linux", "CLINE_MCP_SETTINGS_PATH=HOME/m.json", "", "m.json"},
		{"cline", "linux", "", legacyCline + "/", legacyCline + "/settings/cline_mcp_settings.json"},
		{"zed", "linux", "XDG_CONFIG_HOME=HOME/x", "", "x/zed/settings.json"},
		{"zed", "linux", "XDG_CONFIG_HOME=relative", "", ".config/zed/settings.json"},
		{"zed", "darwin", "XDG_CONFIG_HOME=HOME/x", "", ".config/zed/settings.json"},
		{"claude-desktop", "windows", "", packagedClaude + "/", packagedClaude + "/claude_desktop_config.json"},
		{"windsurf", "windows", "APPDATA=HOME/a", "a/devin/", "a/devin/mcp_config.json"},
		{"windsurf", "darwin", "", ".config/devin/ .codeium/windsurf/", ".codeium/windsurf/mcp_config.json .config/devin/mcp_config.json"},
		{"opencode", "linux", "", ".config/opencode/opencode.json .config/opencode/opencode.jsonc", ".config/opencode/opencode.jsonc"},
		{
			"vscode", "linux", "", ".config/Code/User/profiles/a/mcp.json .config/Code/User/profiles/b/",
			".config/Code/User/mcp.json .config/Code/User/profiles/a/mcp.json",
		},
	}
	for _, test := range cases {
		t.Run(test.id+" "+test.variable, func(t *testing.T) {
			env := testEnv(t, test.goos, test.variable)
			for name := range strings.FieldsSeq(test.present) {
				if strings.HasSuffix(name, "/") {
					check(t, os.MkdirAll(env.inHome(name), 0o700))
				} else {
					put(t, env, name, "{}")
				}
			}
			before := configFiles(t, env)
			mustConnect(t, env, test.id, Options{Hooks: true})
			written := configFiles(t, env)
			maps.DeleteFunc(written, func(_, text string) bool { return !strings.Contains(text, testBinary) })
			wantText(t, strings.Join(slices.Sorted(maps.Keys(written)), " "), test.want)
			mustDisconnect(t, env, test.id)
			if after := configFiles(t, env); !maps.Equal(before, after) {
				t.Fatalf("after disconnect: %v", after)
			}
		})
	}
}

func TestFind(t *testing.T) {
	for name, want := range map[string]string{
		" Claude Code ": "claude-code", "claude_desktop": "claude-desktop", "VS Code": "vscode", "copilot": "vscode",
		"gemini": "gemini-cli", "Devin": "windsurf", "open-code": "opencode", "CODEX": "codex",
	} {
		wantText(t, client(t, name).ID, want)
	}
	for name, hint := range map[string]string{
		"cursur": "Did you mean cursor?", "claude": "claude-desktop or claude-code?", "emacs": "Choose one of", "": "Choose one of",
	} {
		_, err := Find(name)
		wantError(t, err, memory.NotFound, hint)
	}
}
