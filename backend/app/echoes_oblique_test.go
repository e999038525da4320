package app

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/wire"
)

func TestAnEchoGoesFromASentenceThatAnotherMemoryTookAClauseOf(t *testing.T) {
	r := echoRig(t, realEmbedder(t), curated)
	r.ingest(intoPersonal, earlier("told", diagnosis, sympathy), earlier("trip",
		"flying to tokyo next week, last time i lost that much sleep i went manic and i have to keep my lithium on schedule, tips?",
		"Shift your doses by two hours a day, and ask your psychiatrist first."))
	r.wait()
	drawn := must(r.List(r.ctx, wire.Owner(), wire.ListRequest{}))(t).Memories
	about := func(word string) wire.MemoryInfo {
		at := slices.IndexFunc(drawn, func(m wire.MemoryInfo) bool { return strings.Contains(m.Text, word) })
		if at < 0 {
			t.Fatalf("no memory has %q", word)
		}
		return drawn[at]
	}
	trip := about("tokyo")
	r.forget(about("bipolar").ID)
	r.wait()
	r.mustHide("manic", "lithium")
	r.mustShow(trip.Text, "flying to tokyo next week")
}
