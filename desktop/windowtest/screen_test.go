//go:build windowtest

package windowtest

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
)

// The light theme's tokens, by which a test tells what the window shows.
var (
	accent      = color.RGBA{0x0d, 0x72, 0x68, 0xff}
	selectedRow = color.RGBA{0xe6, 0xf2, 0xef, 0xff}
	sidebar     = color.RGBA{0xf6, 0xf5, 0xf2, 0xff}
)

// buttonPixels is fewer than a button has, and more than smoothed edges give any one colour by chance.
const buttonPixels = 1000

// launch starts the app, waits until it shows the vault, and goes from Home to the first Block.
func (s *session) launch() *process {
	s.Helper()
	app := s.start(s.command(built("bin/cairn-desktop")))
	s.awaitVault()
	s.run("xdotool", "windowactivate", "--sync", s.window(), "key", "g", "1")
	return app
}

func (s *session) awaitVault() {
	s.Helper()
	s.await("the window to show the vault", func() bool { return s.shows(sidebar) && s.shows(accent) })
}

// window returns the id of the app's window, or "" while the window manager has none.
func (s *session) window() string {
	listed, _ := s.command("wmctrl", "-l").Output() // it fails when there has never been a window
	for line := range strings.Lines(string(listed)) {
		if strings.HasSuffix(line, " Cairn\n") {
			return strings.Fields(line)[0]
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

// footOfWindow returns a line of pixels across the place where notices appear, to the right of the sidebar.
func (s *session) footOfWindow() []byte {
	s.Helper()
	window := s.windowImage()
	y := window.Rect.Max.Y - 40
	return window.Pix[window.PixOffset(window.Rect.Min.X+300, y):window.PixOffset(window.Rect.Max.X-1, y)]
}
