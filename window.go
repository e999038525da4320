package main

import (
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"

	"cairn/build/icons"
	"cairn/desktop/geometry"
	"cairn/desktop/web"
	"cairn/frontend"
)

func (a *app) windowOptions(hidden bool) *options.App {
	size, state := geometry.Load(a.vault), options.Normal
	if size.Maximised {
		state = options.Maximised
	}
	return &options.App{
		Title: "Cairn", Width: size.Width, Height: size.Height, MinWidth: geometry.MinWidth, MinHeight: geometry.MinHeight,
		WindowStartState: state, StartHidden: hidden, HideWindowOnClose: true,
		AssetServer:   &assetserver.Options{Handler: web.Handler(frontend.Files(), a.host)},
		DragAndDrop:   &options.DragAndDrop{EnableFileDrop: true},
		Menu:          a.menuBar(),
		Bind:          []any{&Native{a}},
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
		Mac:     &mac.Options{About: &mac.AboutInfo{Title: "Cairn", Message: aboutText(), Icon: icons.App}},
		Windows: &windows.Options{Theme: windows.SystemDefault},
	}
}
