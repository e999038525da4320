package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func (a *app) config() *cobra.Command {
	var block string
	cmd := command("config [KEY [VALUE]]", "Show every setting or one, or set one.", cobra.ArbitraryArgs, func(args []string) error {
		args, err := withoutVerb(args)
		if err != nil {
			return err
		}
		list, err := a.settings(block, args)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return a.print(list, func() {
				table(a, list.Settings, "", "KEY\tVALUE\tMEANING", func(s wire.SettingInfo) []any { return []any{s.Key, s.Value, s.Help} })
			})
		}
		setting, err := list.Find(args[0])
		if err != nil {
			return err
		}
		if len(args) == 2 && setting.Key == settings.EndpointURLKey && setting.Value != "" {
			a.note("A new address is sent no key until you set endpoint-key.")
		}
		return a.print(setting, func() { a.say("%s", setting.Value) })
	}, "config", "config budget 1200", "config --block work personal-data redact")
	return completing(a.blockFlag(cmd, &block, "the settings of the Block of this `name`"), func() []string {
		list, _ := client.Call(a.ctx, a.running(), api.Settings, wire.BlockRequest{Block: block})
		return wordFor(list.Settings, func(s wire.SettingInfo) string { return s.Key })
	}, nil)
}

// withoutVerb accepts get, set and list, as git and npm do, each with its own number of arguments.
func withoutVerb(args []string) ([]string, error) {
	for takes, verb := range []string{"list", "get", "set"} {
		switch {
		case len(args) == 0 || args[0] != verb:
		case len(args)-1 == takes:
			return args[1:], nil
		default:
			return nil, memory.Errorf(memory.Invalid, "`cairn config %s` takes %s.", verb, count(takes, "argument")).
				WithHint("Use `cairn config KEY` to read a setting, and `cairn config KEY VALUE` to set it.")
		}
	}
	return args, nil
}

func (a *app) settings(block string, args []string) (wire.SettingList, error) {
	switch len(args) {
	case 0, 1:
		return call(a, api.Settings, wire.BlockRequest{Block: block})
	case 2:
		req := wire.SetRequest{Target: target(args[0]), Value: args[1], Block: block}
		if file, err := os.Stat(req.Value); err == nil && file.Mode().IsRegular() && req.Ref == settings.EmbedderKey {
			// The service has another working folder.
			req.Value, _ = filepath.Abs(req.Value)
		}
		return call(a, api.Set, req)
	default:
		return wire.SettingList{}, memory.Errorf(memory.Invalid, "A setting takes one value.").
			WithHint("Put quotes around a value that has spaces.")
	}
}
