package main

import (
	"fmt"
	"log"
	"os"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"cairn/desktop/geometry"
	"cairn/desktop/login"
)

// Native is what the page can ask of the system. Wails offers it each exported method.
type Native struct{ app *app }

// ChooseFiles shows the system's dialog, and returns no paths if it is cancelled.
func (n *Native) ChooseFiles(title string) ([]string, error) {
	return inDialog(n.app, runtime.OpenMultipleFilesDialog, runtime.OpenDialogOptions{Title: title})
}

// ChooseFolder shows the system's dialog, and returns "" if it is cancelled.
func (n *Native) ChooseFolder(title string) (string, error) {
	return inDialog(n.app, runtime.OpenDirectoryDialog, runtime.OpenDialogOptions{Title: title})
}

// SaveText asks where to save text, and writes it for this account alone. Cancelling is no error.
func (n *Native) SaveText(name, text string) error {
	path, err := inDialog(n.app, runtime.SaveFileDialog, runtime.SaveDialogOptions{DefaultFilename: name, CanCreateDirectories: true})
	if err != nil || path == "" {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// Print shows the system's dialog for printing the page.
func (n *Native) Print() { runtime.WindowPrint(n.app.awaitWindow()) }

// ChooseSavePath shows the system's dialog, and returns "" if it is cancelled.
func (n *Native) ChooseSavePath(title, name string) (string, error) {
	return inDialog(n.app, runtime.SaveFileDialog, runtime.SaveDialogOptions{Title: title, DefaultFilename: name, CanCreateDirectories: true})
}

// StartsAtLogin reports whether this app opens this vault at login.
func (n *Native) StartsAtLogin() bool {
	entry, err := login.For(n.app.vault)
	return err == nil && entry.Enabled()
}

// SetStartAtLogin adds the app to the user's login, or takes it out.
func (n *Native) SetStartAtLogin(on bool) error {
	entry, err := login.For(n.app.vault)
	if err == nil {
		err = entry.Set(on)
	}
	if err != nil {
		return fmt.Errorf("the list of programs that start at login cannot be changed: %w", err)
	}
	return nil
}

// Resized saves the window's size. Wails has no event for that, and the page has.
func (n *Native) Resized() {
	window, size := n.app.awaitWindow(), geometry.Load(n.app.vault)
	if runtime.WindowIsFullscreen(window) || runtime.WindowIsMinimised(window) {
		return
	}
	if size.Maximised = runtime.WindowIsMaximised(window); !size.Maximised {
		size.Width, size.Height = runtime.WindowGetSize(window)
	}
	if err := size.Save(n.app.vault); err != nil {
		log.Printf("The window's size cannot be saved: %v", err)
	}
}
