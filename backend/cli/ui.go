package cli

import (
	"context"
	"math"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/desktop/browser"
	"cairn/desktop/host"
	"cairn/desktop/web"
	"cairn/frontend"
)

// A showing says how the interface is put in a browser.
type showing struct {
	port   int
	noOpen bool
	// browserEnv is the user's own environment, whatever this process's has become.
	browserEnv []string
}

func (s *showing) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().IntVar(&s.port, "port", 0, "the port on 127.0.0.1 (default: any free one)")
	cmd.Flags().BoolVar(&s.noOpen, "no-open", false, "only print the link")
	return cmd
}

func (s *showing) prepare() error {
	if s.port < 0 || s.port > math.MaxUint16 {
		return memory.Errorf(memory.Invalid, "There is no port %d.", s.port).WithHint("Use one from 1024 to 65535, or leave out --port.")
	}
	s.browserEnv = os.Environ()
	// With no display, xdg-open would spend the link on a browser for the terminal.
	s.noOpen = s.noOpen || runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") == ""
	return nil
}

func (a *app) ui() *cobra.Command {
	var how showing
	return how.flags(command("ui", `Open Cairn's interface in your browser.

It is served on 127.0.0.1 until you press Ctrl+C. The link signs in one tab, and the next is printed when it has been used.`,
		cobra.NoArgs, func([]string) error {
			if err := how.prepare(); err != nil {
				return err
			}
			return a.showInBrowser(a.ctx, a.home, how)
		}, "ui", "ui --no-open --port 7410    # then, elsewhere: ssh -L 7410:127.0.0.1:7410 HOST"))
}

// showInBrowser serves the interface until ctx ends.
func (a *app) showInBrowser(ctx context.Context, dir home.Dir, how showing) error {
	service := host.New(dir, a.binary, func(host.State) {})
	server, err := browser.Serve(how.port, frontend.Files(), web.Handler(frontend.Files(), service), func(link string) {
		if !a.json {
			a.note("A tab has signed in. For another: %s", link)
		}
	})
	if err != nil {
		return err
	}
	defer server.Close()
	link := server.Link()
	if err := a.print(map[string]any{"url": link, "home": dir}, func() { a.say("%s", link) }); err != nil {
		return err
	}
	if !how.noOpen && browser.Open(link, how.browserEnv) != nil {
		a.note("No browser could be started. Open that link in one.")
	}
	if !a.json {
		a.note("Press Ctrl+C to stop.")
	}
	return service.Run(ctx)
}
