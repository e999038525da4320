//go:build windowtest

package windowtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
)

// Two of the light theme's tokens, by which a test tells that the page is painted.
var (
	accent  = color.RGBA{0x0d, 0x72, 0x68, 0xff}
	sidebar = color.RGBA{0xf6, 0xf5, 0xf2, 0xff}
)

// buttonPixels is fewer than a button has, and more than smoothed edges give any one colour by chance.
const buttonPixels = 1000

// onHome is a heading of the screen that the window opens on, once the vault has a memory.
const onHome = "Learnt lately"

func (s *session) startApp(args ...string) *process {
	s.Helper()
	return s.start(s.command(built("bin/cairn-desktop"), args...))
}

// launch starts the app, and waits until it shows the vault or, for an empty one, the set-up.
func (s *session) launch() *process {
	s.Helper()
	app := s.startApp()
	s.awaitVault()
	return app
}

// launchWith stores a memory first, and leaves the vault for the app to own.
func (s *session) launchWith(text string) *process {
	s.Helper()
	s.cairn("remember", text)
	s.cairn("stop")
	app := s.launch()
	s.awaitText(text)
	return app
}

func (s *session) awaitVault() {
	s.Helper()
	s.await("the window to show the vault", func() bool { return s.window() != "" && s.shows(sidebar) && s.shows(accent) })
}

// window returns the id of the app's window, or "" while the window manager has none.
func (s *session) window() string { return s.windowTitled("Cairn") }

func (s *session) windowTitled(title string) string {
	listed, _ := s.command("wmctrl", "-l").Output() // it fails when there has never been a window
	for line := range strings.Lines(string(listed)) {
		if fields := strings.Fields(line); len(fields) > 3 && strings.Join(fields[3:], " ") == title {
			return fields[0]
		}
	}
	return ""
}

func (s *session) closeWindow() {
	s.Helper()
	s.run("wmctrl", "-i", "-c", s.window())
	s.await("the window to close", func() bool { return s.window() == "" && !s.shows(sidebar) })
}

func (s *session) press(keys string) {
	s.Helper()
	s.run("xdotool", "windowactivate", "--sync", s.window(), "key", keys)
}

func (s *session) shows(want color.RGBA) bool {
	screen, found := s.screen(), 0
	for i := 0; i < len(screen.Pix); i += 4 {
		if screen.Pix[i] == want.R && screen.Pix[i+1] == want.G && screen.Pix[i+2] == want.B {
			found++
		}
	}
	return found >= buttonPixels
}

// screen reads Xvfb's frame buffer, which is an XWD file: a header, a colour table, then rows of BGRX.
func (s *session) screen() *image.RGBA {
	dump, err := os.ReadFile(filepath.Join(s.folder, "Xvfb_screen0"))
	if err != nil {
		s.Fatal(err)
	}
	field := func(n int) int { return int(binary.BigEndian.Uint32(dump[4*n:])) }
	headerSize, width, height, colours := field(0), field(4), field(5), field(19)
	pixels := dump[headerSize+12*colours:]
	screen := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := 0; i < len(screen.Pix); i += 4 {
		screen.Pix[i], screen.Pix[i+1], screen.Pix[i+2], screen.Pix[i+3] = pixels[i+2], pixels[i+1], pixels[i], 0xff
	}
	return screen
}

// windowImage returns the window without its frame.
func (s *session) windowImage() *image.RGBA {
	s.Helper()
	// Placing the pointer is the one way to the window's corner that no frame confuses.
	corner := s.run("xdotool", "mousemove", "--window", s.window(), "0", "0", "getmouselocation", "mousemove", "0", "0")
	size := strings.Fields(string(s.run("xdotool", "getwindowgeometry", s.window())))
	var x, y, width, height int
	if _, err := fmt.Sscanf(size[len(size)-1]+" "+string(corner), "%dx%d x:%d y:%d", &width, &height, &x, &y); err != nil {
		s.Fatal(err)
	}
	return s.screen().SubImage(image.Rect(x, y, x+width, y+height)).(*image.RGBA)
}

// savePicture waits for a run of identical frames, since the parts of a screen arrive one by one.
func (s *session) savePicture(file string) {
	s.Helper()
	var last []byte
	steady := 0
	s.await("the window to settle", func() bool {
		now := s.screen().Pix
		if steady++; !bytes.Equal(last, now) {
			last, steady = now, 0
		}
		return steady == 3
	})
	var picture bytes.Buffer
	if err := png.Encode(&picture, s.windowImage()); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(file, picture.Bytes(), 0o644); err != nil {
		s.Fatal(err)
	}
}
