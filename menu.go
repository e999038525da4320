package main

import (
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"cairn/backend/version"
)

// The screens that have a number, in the sidebar's order.
var numbered = []struct{ title, address string }{
	{"Home", "#/home"},
	{"Review", "#/review"},
	{"Inbox", "#/inbox"},
	{"Preview", "#/preview"},
	{"Timeline", "#/timeline"},
	{"Graph", "#/graph"},
	{"Clients", "#/clients"},
	{"Sources", "#/sources"},
}

func (a *app) menuBar() *menu.Menu {
	onMac := goruntime.GOOS == "darwin"
	bar := menu.NewMenu()
	do := func(action func()) menu.Callback { return func(*menu.CallbackData) { action() } }
	choose := func(choice string) menu.Callback { return do(func() { a.show(choice) }) }
	if onMac {
		bar.Append(menu.AppMenu())
	}

	file := bar.AddSubmenu("File")
	file.AddText("New Memory…", keys.CmdOrCtrl("n"), choose("new-memory"))
	file.AddText("New Block…", keys.Combo("n", keys.CmdOrCtrlKey, keys.ShiftKey), choose("new-block"))
	// No keys: the menu would take Ctrl+Z from text fields.
	file.AddText("Undo the Last Change", nil, choose("undo"))
	file.AddSeparator()
	file.AddText("Settings", keys.CmdOrCtrl(","), choose("#/settings"))
	file.AddText("Lock", nil, choose("lock"))
	file.AddSeparator()
	file.AddText("Close Window", keys.CmdOrCtrl("w"), do(func() { runtime.WindowHide(a.awaitWindow()) }))
	if onMac {
		// Copy and paste depend on this menu there, and the first has Quit and About.
		bar.Append(menu.EditMenu())
	} else {
		file.AddText("Quit", keys.CmdOrCtrl("q"), do(a.quit))
	}

	places := bar.AddSubmenu("Go")
	places.AddText("Search or Run a Command…", keys.CmdOrCtrl("k"), choose("palette"))
	places.AddSeparator()
	for i, screen := range numbered {
		places.AddText(screen.title, keys.CmdOrCtrl(string(rune('1'+i))), choose(screen.address))
	}
	places.AddText("Projects", nil, choose("#/projects"))
	if onMac {
		bar.Append(menu.WindowMenu())
	}

	help := bar.AddSubmenu("Help")
	help.AddText("Keyboard Shortcuts", nil, choose("shortcuts"))
	help.AddText("Status", nil, choose("status"))
	if !onMac {
		help.AddText("About Cairn", nil, do(a.about))
	}
	return bar
}

func aboutText() string { return "Version " + version.Current().Number }

func (a *app) about() {
	_, _ = inDialog(a, runtime.MessageDialog, runtime.MessageDialogOptions{ // it has only one answer
		Type: runtime.InfoDialog, Title: "About Cairn", Message: "Cairn\n" + aboutText(),
	})
}
