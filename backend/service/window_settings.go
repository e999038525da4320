package service

// The window keeps nothing in the web view's storage, so what it must remember is in the vault.
var (
	firstRunSetting   = &setting{"first-run", "new", "How far the window's guided set-up is: new, started or done", choice("new", "started", "done")}
	appearanceSetting = &setting{"appearance", "system", "The window's theme: system, light or dark", choice("system", "light", "dark")}
)
