package cli

import (
	"cmp"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/width"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	// diffRunes is how much of a long text is shown, from diffLead before where the two sides part.
	diffRunes, diffLead = 400, 40
	pipedWidth          = 100
)

func (a *app) snapshotDiff() *cobra.Command {
	var req wire.DiffRequest
	cmd := command("diff SNAPSHOT [SNAPSHOT]", `Show two snapshots side by side, or one and the present.

< marks what only the first has, > what only the second has, and | what has changed. "now" is the present.`,
		cobra.RangeArgs(1, 2), func(args []string) error {
			if req.From = snapshotRef(args[0]); len(args) > 1 {
				req.To = snapshotRef(args[1])
			}
			return show(a, api.DiffSnapshots, req, a.describeDiff)
		}, "snapshot diff latest", "snapshot diff --block work 3f9a1c2e 81d0b7aa")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "show at most this `number` of differences")
	return a.blockFlag(cmd, &req.Block, "only the Block of this `name`")
}

func (a *app) describeDiff(diff wire.SnapshotDiff) {
	total := diff.Added + diff.Removed + diff.Changed
	if total == 0 {
		a.say("They hold the same Blocks, memories and conversations.")
		return
	}
	columns, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || columns < 2*diffLead {
		columns = pipedWidth
	}
	half := (columns - len(" | ")) / 2
	a.sideBySide(stateName(diff.From), " ", stateName(diff.To), half)
	for _, d := range diff.Differences {
		a.say("\n%s %s in %s%s", d.Kind, d.ID.Short(), cmp.Or(d.After, d.Before).Block,
			mark(len(d.Fields) > 0, ": "+strings.Join(d.Fields, ", ")))
		before, after := aroundDifference(sideText(d, d.Before), sideText(d, d.After))
		a.sideBySide(before, map[string]string{"added": ">", "removed": "<", "changed": "|"}[d.Change], after, half)
	}
	a.say("\n%d added, %d removed, %d changed.%s", diff.Added, diff.Removed, diff.Changed,
		mark(len(diff.Differences) < total, " The first "+count(len(diff.Differences), "difference")+" shown."))
}

func stateName(state wire.DiffState) string {
	if state.ID == "" {
		return "Now"
	}
	return minute(state.Taken) + " (" + state.ID.Short() + ")"
}

func sideText(d wire.Difference, side *wire.DiffSide) string {
	switch {
	case side == nil:
		return ""
	case d.Kind == "block":
		return side.Block + mark(side.Text != "", ": "+side.Text)
	}
	text := mark(side.Sealed, "(sealed)") + side.Text
	if d.Kind == "conversation" {
		text = strings.TrimSpace(text + " (" + count(side.Messages, "message") + ")")
	} else if side.State != memory.Current {
		text = "[" + string(side.State) + "] " + text
	}
	return mark(d.Before != nil && d.After != nil && d.Before.Block != d.After.Block, "[in "+side.Block+"] ") + text
}

// aroundDifference cuts long texts down to the place where they part.
func aroundDifference(before, after string) (string, string) {
	a, b, same := []rune(before), []rune(after), 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	start := 0
	if max(len(a), len(b)) > diffRunes && before != after {
		start = max(0, same-diffLead)
	}
	cut := func(text []rune) string {
		end := min(len(text), start+diffRunes)
		return mark(start > 0, "…") + string(text[start:end]) + mark(end < len(text), "…")
	}
	return cut(a), cut(b)
}

func (a *app) sideBySide(left, marker, right string, half int) {
	lefts, rights := wrapped(left, half), wrapped(right, half)
	for i := range max(len(lefts), len(rights)) {
		lefts, rights = append(lefts, ""), append(rights, "")
		a.say("%s", strings.TrimRight(lefts[i]+strings.Repeat(" ", half-cellsOf(lefts[i]))+" "+marker+" "+rights[i], " "))
	}
}

// wrapped breaks text into lines of at most so many of a terminal's cells, between words where it can.
func wrapped(text string, cells int) (lines []string) {
	var line string
	for word := range strings.FieldsSeq(printable(text)) {
		switch {
		case line == "":
		case cellsOf(line)+1+cellsOf(word) > cells:
			lines, line = append(lines, line), ""
		default:
			line += " "
		}
		for _, r := range word {
			if cellsOf(line+string(r)) > cells {
				lines, line = append(lines, line), ""
			}
			line += string(r)
		}
	}
	return append(lines, line)
}

func cellsOf(text string) (cells int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
