package cli

import (
	"context"
	"errors"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"cairn/backend/client"
	"cairn/backend/demo"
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

func (a *app) demo() *cobra.Command {
	var how showing
	var save string
	cmd := command("demo", `Open a throw-away vault with sample data in your browser.

It sees nothing of your own vault, AI tools or history, and is removed when you press Ctrl+C.`, cobra.NoArgs, func([]string) error {
		models, err := home.Models()
		if err = errors.Join(err, how.prepare()); err != nil {
			return err
		}
		if save != "" {
			return a.saveDemo(save, models)
		}
		return a.showDemo(how, models)
	}, "demo", "demo --save sample    # then: CAIRN_HOME=sample cairn-desktop")
	cmd.Flags().StringVar(&save, "save", "", "only write the vault, to a new or empty `folder`")
	return how.flags(cmd)
}

func (a *app) saveDemo(folder, models string) error {
	folder, err := filepath.Abs(folder)
	if err == nil {
		err = demo.Write(a.ctx, home.Dir(folder), models)
	}
	if err != nil {
		return err
	}
	return a.print(map[string]any{"home": folder}, func() { a.say("The sample vault is in %s.", folder) })
}

func (a *app) showDemo(how showing, models string) (err error) {
	account, err := os.MkdirTemp("", "cairn-demo-")
	if err != nil {
		return memory.Errorf(memory.Unavailable, "There is nowhere to put the sample vault: %w.", err).
			WithHint("Set TMPDIR to a folder that you can write to.")
	}
	dir := home.Dir(filepath.Join(account, "vault"))
	defer func() {
		// Another process may have come to own it.
		_, _ = client.Stop(context.WithoutCancel(a.ctx), dir)
		err = errors.Join(err, os.RemoveAll(account))
	}()
	// Closing the terminal must remove it too.
	ctx, stop := signal.NotifyContext(a.ctx, syscall.SIGHUP)
	defer stop()
	if err := moveInto(account, dir, models); err != nil {
		return err
	}
	if !a.json {
		a.note("Writing the sample vault…")
	}
	if err = demo.Write(ctx, dir, models); err == nil {
		err = a.showInBrowser(ctx, dir, how)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// moveInto makes a folder this process's home, so that the demo finds, and can change, no real AI tool's files.
func moveInto(account string, vault home.Dir, models string) (err error) {
	env := map[string]string{
		"HOME": account, "USERPROFILE": account, "CAIRN_HOME": string(vault), "CAIRN_MODELS": models, "HF_HUB_OFFLINE": "1",
	}
	for _, kept := range []string{"PATH", "PATHEXT", "SYSTEMROOT", "TZ", "TMPDIR", "TEMP", "CAIRN_LLAMA_LIB"} {
		if value, ok := os.LookupEnv(kept); ok {
			env[kept] = value
		}
	}
	os.Clearenv()
	for name, value := range env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}
