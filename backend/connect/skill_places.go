package connect

import (
	"path/filepath"
	"slices"
)

// These are the folders for a user's own skills, as each client documents them.

func claudeCodeSkills(env Env) string { return filepath.Join(claudeCodeFolder(env), "skills") }

func cursorSkills(env Env) string { return env.inHome(".cursor", "skills") }

func copilotSkills(env Env) string { return env.inHome(".copilot", "skills") }

func geminiSkills(env Env) string {
	return filepath.Join(filepath.Dir(geminiPlaces(env)[0].path), "skills")
}

func openCodeSkills(env Env) string { return filepath.Join(env.xdgConfig(), "opencode", "skills") }

// sharedSkills is where Codex and Zed both look.
func sharedSkills(env Env) string { return env.inHome(".agents", "skills") }

func windsurfSkills(env Env) string {
	return ifFirstIsUsed(windsurfPlaces(env), env.inHome(".codeium", "windsurf", "skills"))
}

func clineSkills(env Env) string {
	return ifFirstIsUsed(clinePlaces(env), filepath.Join(env.pathFrom("CLINE_DIR", env.inHome(".cline")), "skills"))
}

// ifFirstIsUsed keeps a skill from making the folder of an edition that is not there, which would then look installed.
func ifFirstIsUsed(places []place, folder string) string {
	if slices.IndexFunc(places, func(p place) bool { return p.inUse }) > 0 {
		return ""
	}
	return folder
}
