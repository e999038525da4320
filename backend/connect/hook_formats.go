package connect

import (
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/connect/edit"
)

// A HookEvent is a moment at which a client calls Cairn.
type HookEvent string

// The events.
const (
	HookStart  HookEvent = "start"
	HookPrompt HookEvent = "prompt"
	// HookStop follows each turn. Where a client allows, it also precedes compaction and ends a conversation.
	HookStop HookEvent = "stop"
)

// hookSeconds is a backstop for a slow shell. The hook itself returns much sooner.
const hookSeconds = 10

// A hookFormat is how a client wants hooks described and answered.
type hookFormat struct {
	path     func(Env) string
	triggers []trigger
	// cursorStyle lists commands directly under each trigger, in a versioned file. Others put them in groups.
	cursorStyle bool
	// defaults go into a new hook, and are the user's from then on.
	defaults edit.Object
	// prefersGitBash says that on Windows PowerShell is used only where Git Bash is missing.
	prefersGitBash bool
	// alwaysAnswers says that the client expects a JSON object even when there is nothing to say.
	alwaysAnswers bool
	// offSwitch is the setting that stops every hook when it has the value off.
	offSwitch edit.Path
	off       bool
	nextStep  string
}

// A trigger is a client's name for an event.
type trigger struct {
	name  string
	event HookEvent
}

func claudeCodeHooks() *hookFormat {
	return &hookFormat{
		path: func(env Env) string { return filepath.Join(claudeCodeFolder(env), "settings.json") },
		// Stop misses an interrupted turn, and can come before the transcript has the last one.
		triggers: []trigger{
			{"SessionStart", HookStart},
			{"UserPromptSubmit", HookPrompt},
			{"Stop", HookStop},
			{"PreCompact", HookStop},
			{"SessionEnd", HookStop},
		},
		defaults:       edit.Object{field("timeout", hookSeconds)},
		prefersGitBash: true,
		offSwitch:      edit.Path{"disableAllHooks"},
		off:            true,
	}
}

func codexHooks() *hookFormat {
	return &hookFormat{
		path:     func(env Env) string { return filepath.Join(codexFolder(env), "hooks.json") },
		triggers: []trigger{{"SessionStart", HookStart}, {"UserPromptSubmit", HookPrompt}, {"Stop", HookStop}, {"PreCompact", HookStop}},
		defaults: edit.Object{field("timeout", hookSeconds)},
		nextStep: "Run /hooks in Codex and trust Cairn's hooks. Until then it skips them without a word.",
	}
}

func geminiHooks() *hookFormat {
	return &hookFormat{
		path: func(env Env) string { return geminiPlaces(env)[0].path },
		triggers: []trigger{
			{"SessionStart", HookStart},
			{"BeforeAgent", HookPrompt},
			{"AfterAgent", HookStop},
			{"PreCompress", HookStop},
			{"SessionEnd", HookStop},
		},
		defaults:      edit.Object{field("name", serverName), field("timeout", hookSeconds*1000)},
		alwaysAnswers: true,
		offSwitch:     edit.Path{"hooksConfig", "enabled"},
	}
}

func cursorHooks() *hookFormat {
	return &hookFormat{
		path:          func(env Env) string { return env.inHome(".cursor", "hooks.json") },
		triggers:      []trigger{{"sessionStart", HookStart}, {"beforeSubmitPrompt", HookPrompt}, {"stop", HookStop}, {"preCompact", HookStop}},
		cursorStyle:   true,
		defaults:      edit.Object{field("timeout", hookSeconds)},
		alwaysAnswers: true,
	}
}

func (f *hookFormat) shellOn(env Env) shell {
	switch {
	case env.GOOS != windows:
		return posixShell
	case f.prefersGitBash && hasGitBash(env):
		return gitBash
	}
	return powerShell
}

func hasGitBash(env Env) bool {
	candidates := []string{
		env.get("CLAUDE_CODE_GIT_BASH_PATH"),
		filepath.Join(env.pathFrom("ProgramFiles", `C:\Program Files`), "Git", "bin", "bash.exe"),
		filepath.Join(env.localAppData(), "Programs", "Git", "bin", "bash.exe"),
	}
	for folder := range strings.SplitSeq(env.get("PATH"), ";") {
		if exists(filepath.Join(folder, "git.exe")) {
			candidates = append(candidates, filepath.Join(folder, "..", "bin", "bash.exe"))
		}
	}
	return slices.ContainsFunc(candidates, exists)
}
