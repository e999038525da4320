// Package icons holds Cairn's icon in the forms that each system wants. `make icons` draws them from cairn.svg.
package icons

import _ "embed"

var (
	// App is the window's icon.
	//go:embed app.png
	App []byte

	// Tray has no half-transparent pixel, whose colour the tray library would garble on Linux.
	//go:embed tray.png
	Tray []byte

	// Template is the stones alone, which macOS tints to suit its menu bar.
	//go:embed template.png
	Template []byte

	// Windows holds several sizes.
	//go:embed cairn.ico
	Windows []byte
)
