package app

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/memory"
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

func TestAnErasureStopsAtItsDoubtfulEchoesAndAForgettingOfOneDoesNot(t *testing.T) {
	r := echoRig(t, realEmbedder(t))
	r.ingest(intoPersonal, earlier("echo", "my dad forgets where he lives now, the dementia is getting worse, so I am selling his vintage motorbike"))
	id, message := r.add("", "My father has Alzheimer's disease"), r.messages("")[0].ID
	r.wait()
	r.erase(memory.OfMemory, string(id))
	r.ingest(intoPersonal, earlier("sale", "how do I write an advert for selling my dad's vintage motorbike, and what should I ask for it?"))
	r.wait()
	r.mustHide("dementia")
	r.mustShow("advert")

	must(r.Restore(r.ctx, wire.Owner(), ref(message)))(t)
	r.forget(message)
	r.wait()
	r.mustHide("advert")
}
