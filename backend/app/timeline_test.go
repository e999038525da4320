package app

import (
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestTimelineShowsWhatHeldAtAMoment(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	ago := func(days int) time.Time { return time.Now().AddDate(0, 0, -days) }
	ghent := r.store(wire.Owner(), wire.RememberRequest{Text: "Lives in Ghent", ValidFrom: ago(300)}).ID
	porto := r.store(wire.Owner(), wire.RememberRequest{Text: "Lives in Porto", ValidFrom: ago(100), Replaces: string(ghent)}).ID
	r.store(wire.Owner(), wire.RememberRequest{Text: "The house was built", Type: memory.Event, ValidFrom: time.Date(1650, 1, 1, 0, 0, 0, 0, time.UTC)})
	r.add("work", "Another Block's")
	shown := func(req wire.TimelineRequest) (lines []string) {
		for _, entry := range must(r.Timeline(r.ctx, wire.Owner(), req))(t).Entries {
			lines = append(lines, map[bool]string{true: "+", false: "-"}[entry.Held]+entry.Text+">"+entry.Successor)
		}
		return lines
	}

	equal(t, shown(wire.TimelineRequest{}), "+Lives in Porto>", "-Lives in Ghent>Lives in Porto", "+The house was built>")
	equal(t, shown(wire.TimelineRequest{At: ago(200), Type: memory.Fact}), "+Lives in Ghent>Lives in Porto")
	equal(t, shown(wire.TimelineRequest{Only: "ended"}), "-Lives in Ghent>Lives in Porto")
	equal(t, shown(wire.TimelineRequest{Only: "held", Offset: 1}), "+The house was built>")
	equal(t, shown(wire.TimelineRequest{Offset: 50}))

	line := must(r.Timeline(r.ctx, wire.Owner(), wire.TimelineRequest{Limit: 2}))(t)
	equal(t, []int{line.Held, line.Ended, line.Next, line.Bars[0], line.Bars[timelineBars-1], line.From.Year()}, 2, 1, 2, 1, 2, 1650)

	must(r.Forget(r.ctx, wire.Owner(), ref(porto)))(t)
	for _, entry := range must(r.Timeline(r.ctx, wire.Owner(), wire.TimelineRequest{}))(t).Entries {
		if entry.ID == porto || entry.Successor != "" {
			t.Errorf("a forgotten memory shows in %+v", entry)
		}
	}
	refused(r.Timeline(r.ctx, r.client("editor", memory.Write, "personal"), wire.TimelineRequest{}))(t, memory.Denied)
	refused(r.Timeline(r.ctx, wire.Owner(), wire.TimelineRequest{Offset: -1}))(t, memory.Invalid)
}
