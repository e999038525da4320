package main

import (
	"runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"

	"cairn/backend/version"
	"cairn/build/icons"
	"cairn/desktop/web"
	"cairn/frontend"
)

func (a *app) windowOptions() *options.App {
	return &options.App{
		Title: "Cairn", Width: 1160, Height: 740, MinWidth: 780, MinHeight: 480,
		HideWindowOnClose: true,
		AssetServer:       &assetserver.Options{Handler: web.Handler(frontend.Files(), a.host)},
		// A dropped link or file would otherwise replace the page.
		DragAndDrop:   &options.DragAndDrop{DisableWebViewDrop: true},
		Menu:          nativeMenu(),
		OnStartup:     a.serve,
		OnDomReady:    a.pageLoaded,
		OnBeforeClose: a.holdQuit,
		Linux: &linux.Options{
			Icon: icons.App,
			// WebKit names its data folder after the program, and "cairn" is the vault's.
			ProgramName: "cairn-desktop",
			// With some drivers, accelerated drawing leaves the window blank.
			WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Mac:     &mac.Options{About: &mac.AboutInfo{Title: "Cairn", Message: "Version " + version.Current().Number, Icon: icons.App}},
		Windows: &windows.Options{Theme: windows.SystemDefault},
	}
}

// nativeMenu gives macOS the items that Cmd+Q, copy and paste depend on. Elsewhere the page has the shortcuts.
func nativeMenu() *menu.Menu {
	if runtime.GOOS != "darwin" {
		return nil
	}
	return menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
}
