package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"cairn/backend/client"
	"cairn/backend/demo"
	"cairn/backend/home"
	"cairn/backend/memory"
)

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
		return memory.Errorf(memory.Unavailable, "There is nowhere to put the sample vault: %w.", err).WithHint("Set TMPDIR to a folder that you can write to.")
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
