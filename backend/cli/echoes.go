package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) echoes() *cobra.Command {
	var withhold, reveal bool
	help := "List what is withheld with a forgotten, denied, sealed or moved memory, and what may say it too.\n\n" +
		"--withhold withholds the latter as well, or the messages and memories whose ids follow."
	cmd := command("echoes ID [OTHER...]", help, cobra.MinimumNArgs(1), func(args []string) error {
		of := target(args[0])
		describe := func(list wire.EchoList) {
			table(a, list.Withheld, "Nothing is withheld with it.", "WITHHELD\tKIND\tDATE\tTEXT", func(one wire.Echo) []any {
				return []any{one.ID.Short(), kindOfEcho(one), day(one.Time), shorten(one.Text, cellTokens)}
			})
			if len(list.Withheld) > 0 {
				a.note("To show one that does not say it: cairn restore ID")
			}
			a.offerEchoes(list.Possible, "To withhold them too: cairn echoes "+memory.ID(args[0]).Short()+" --withhold")
		}
		switch {
		case withhold:
			return show(a, api.WithholdEchoes, wire.WithholdRequest{Target: of, IDs: args[1:]}, describe)
		case len(args) > 1:
			return memory.Errorf(memory.Invalid, "Only one memory's echoes can be listed.").
				WithHint("Add --withhold to withhold the others with it.")
		default:
			return show(a, api.ListEchoes, wire.EchoesRequest{Target: of, Reveal: reveal}, describe)
		}
	}, "echoes 3f9c21ab", "echoes 3f9c21ab --withhold", "echoes 3f9c21ab --withhold 77d0e412")
	cmd.Flags().BoolVar(&withhold, "withhold", false, "withhold what may say it too")
	cmd.Flags().BoolVar(&reveal, "reveal", false, "show the words that are sealed with it")
	cmd.MarkFlagsMutuallyExclusive("withhold", "reveal")
	return cmd
}

func kindOfEcho(one wire.Echo) string {
	return cmp.Or(string(one.Role), string(one.Kind)) + mark(one.Source, ", its source")
}

// describeEchoes follows a command that has withheld something.
func (a *app) describeEchoes(echoes *wire.Echoes) {
	if echoes == nil {
		return
	}
	list := "cairn echoes " + echoes.Of.Short()
	if echoes.Messages > 0 {
		a.say("What said or repeated it is withheld from %s. To see that: %s", count(echoes.Messages, "message"), list)
	}
	if len(echoes.Memories) > 0 {
		a.say("It is withheld from %s too:", count(len(echoes.Memories), "other memory"))
		a.listEchoes(echoes.Memories)
	}
	a.offerEchoes(echoes.Possible, "To withhold them too: "+list+" --withhold")
}

func (a *app) offerEchoes(possible []wire.Echo, step string) {
	if len(possible) > 0 {
		a.say("These may say it too, and tools can still get them:")
		a.listEchoes(possible)
		a.say("%s", step)
	}
}

func (a *app) listEchoes(echoes []wire.Echo) {
	for _, one := range echoes {
		a.say("  %s  %s: %s", one.ID.Short(), kindOfEcho(one), shorten(one.Text, cellTokens))
	}
}

// describeBeside says what an erasure leaves of the same matter. done says that it has been carried out.
func (a *app) describeBeside(beside wire.Beside, done bool) {
	step := func(echoes []wire.Echo) string {
		ids := wordFor(echoes, func(one wire.Echo) string { return one.ID.Short() })
		if done {
			return "To erase them too: cairn forget --erase " + strings.Join(ids, " ")
		}
		return "To erase them too, add: --also " + strings.Join(ids, ",")
	}
	if likely := beside.Echoes.Forgotten; len(likely) > 0 {
		a.say("These probably say it in other words, so they are forgotten, which can be undone:")
		a.listEchoes(likely)
		a.say("%s", step(likely))
	}
	a.offerEchoes(beside.Echoes.Possible, step(beside.Echoes.Possible))
	for _, part := range beside.NameParts {
		a.say("%q stands alone in %s, which this does not reach%s:", part.Name, count(part.Count, "other place"),
			mark(!part.SamePerson, ". It is not always this person"))
		for _, item := range part.Items[:min(len(part.Items), partsShown)] {
			a.say("  %s in %s  %s", item.ID.Short(), item.Block, shorten(item.Text, cellTokens))
		}
		if done {
			a.say("To erase those too: cairn erase person %q", part.Name)
		} else {
			a.say("To erase those too, add: --alias %q", part.Name)
		}
	}
}

const partsShown = 5
