// Package icons holds Cairn's icon in the forms that each system wants. `make icons` draws them from cairn.svg.
package icons

import "embed"

// App is the window's icon.
//
//go:embed app.png
var App []byte

//go:embed tray
var tray embed.FS

// A State is what the tray's icon says.
type State string

// The states.
const (
	Serving  State = "serving"
	Curating State = "curating"
	Paused   State = "paused"
	Locked   State = "locked"
	Stopped  State = "stopped"
)

// PNG has no half-transparent pixel, whose colour the tray library would garble on Linux.
func (s State) PNG() []byte { return s.file(".png") }

// Template has no tile, and macOS tints it to suit its menu bar.
func (s State) Template() []byte { return s.file("-template.png") }

// ICO holds several sizes, for Windows.
func (s State) ICO() []byte { return s.file(".ico") }

func (s State) file(ending string) []byte {
	content, _ := tray.ReadFile("tray/" + string(s) + ending) // every state has all three
	return content
}
