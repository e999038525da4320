package connect

import "path/filepath"

// A place is a file that a client may read its servers from.
type place struct {
	path string
	// inUse says that an installation which reads the file is present.
	inUse bool
}

// under names a file that is in use if the folder exists.
func under(folder string, names ...string) place {
	return place{filepath.Join(append([]string{folder}, names...)...), exists(folder)}
}

func claudeDesktopPlaces(env Env) []place {
	const name = "claude_desktop_config.json"
	places := []place{under(filepath.Join(env.appConfig(), "Claude"), name)}
	if env.GOOS == windows {
		// A packaged install has a private copy of the roaming folder.
		for _, pack := range foldersIn(filepath.Join(env.localAppData(), "Packages"), "Claude_") {
			places = append(places, under(filepath.Join(pack, "LocalCache", "Roaming", "Claude"), name))
		}
	}
	return places
}

func claudeCodeFolder(env Env) string {
	return env.pathFrom("CLAUDE_CONFIG_DIR", env.inHome(".claude"))
}

func claudeCodePlaces(env Env) []place {
	path := filepath.Join(env.pathFrom("CLAUDE_CONFIG_DIR", env.Home), ".claude.json")
	return []place{{path, exists(path) || exists(claudeCodeFolder(env))}}
}

func cursorPlaces(env Env) []place {
	config := under(env.inHome(".cursor"), "mcp.json")
	config.inUse = config.inUse || exists(filepath.Join(env.appConfig(), "Cursor"))
	return []place{config}
}

func windsurfPlaces(env Env) []place {
	const name = "mcp_config.json"
	renamed := env.xdgConfig()
	if env.GOOS == windows {
		renamed = env.appConfig()
	}
	return []place{under(env.inHome(".codeium", "windsurf"), name), under(filepath.Join(renamed, "devin"), name)}
}

func vsCodePlaces(env Env) []place {
	var places []place
	for _, edition := range []string{"Code", "Code - Insiders"} {
		folder := filepath.Join(env.appConfig(), edition)
		places = append(places, under(folder, "User", "mcp.json"))
		// A profile without the file either shares the default one or was meant to have no servers.
		for _, userProfile := range foldersIn(filepath.Join(folder, "User", "profiles"), "") {
			path := filepath.Join(userProfile, "mcp.json")
			places = append(places, place{path, exists(path)})
		}
	}
	return places
}

func clinePlaces(env Env) []place {
	const name = "cline_mcp_settings.json"
	folder := env.pathFrom("CLINE_DIR", env.inHome(".cline"))
	data := env.pathFrom("CLINE_DATA_DIR", filepath.Join(folder, "data"))
	path := env.pathFrom("CLINE_MCP_SETTINGS_PATH", filepath.Join(data, "settings", name))
	places := []place{{path, exists(folder) || exists(data) || exists(path)}}
	// Older extensions keep the file with the editor that they run in.
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		storage := filepath.Join(env.appConfig(), editor, "User", "globalStorage", "saoudrizwan.claude-dev")
		places = append(places, under(storage, "settings", name))
	}
	return places
}

func continuePlaces(env Env) []place {
	return []place{under(env.pathFrom("CONTINUE_GLOBAL_DIR", env.inHome(".continue")), "mcpServers", serverName+".json")}
}

func codexFolder(env Env) string { return env.pathFrom("CODEX_HOME", env.inHome(".codex")) }

func codexPlaces(env Env) []place { return []place{under(codexFolder(env), "config.toml")} }

func geminiPlaces(env Env) []place {
	return []place{under(filepath.Join(env.pathFrom("GEMINI_CLI_HOME", env.Home), ".gemini"), "settings.json")}
}

func openCodePlaces(env Env) []place {
	folder := filepath.Join(env.xdgConfig(), "opencode")
	plain, commented := under(folder, "opencode.json"), under(folder, "opencode.jsonc")
	// OpenCode merges the two, so one is enough.
	commented.inUse = exists(commented.path)
	plain.inUse = plain.inUse && !commented.inUse
	return []place{plain, commented}
}

func zedPlaces(env Env) []place {
	folder := filepath.Join(env.xdgConfig(), "zed")
	switch env.GOOS {
	case macOS:
		folder = env.inHome(".config", "zed")
	case windows:
		folder = filepath.Join(env.appConfig(), "Zed")
	}
	return []place{under(folder, "settings.json")}
}
