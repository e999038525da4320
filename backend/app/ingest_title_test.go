package app

import (
	"slices"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

func TestATitleFromAPauseIsNeverStored(t *testing.T) {
	r := newRig(t)
	automatic := wire.IngestOptions{Block: "personal", Automatic: true}
	talk := func(key, title string, minutes ...time.Duration) memory.Batch {
		batch := chat(key, "", []string{key + " before", key + " during"}[:len(minutes)]...)
		batch.Transcripts[0].Title = title
		for i, after := range minutes {
			batch.Transcripts[0].Turns[i].Time = r.Started.Add(after * time.Minute)
		}
		return batch
	}
	titles := func() (all []string) {
		for _, c := range must(r.Conversations(r.ctx, wire.Owner(), wire.BlockRequest{}))(t).Conversations {
			all = append(all, c.Key+":"+c.Title)
		}
		return slices.Sorted(slices.Values(all))
	}
	r.ingest(automatic, talk("met", "", -5), talk("missed", "", -5), talk("other", "", -5))
	r.set("", settings.PausedKey, "on")
	r.ingest(automatic, talk("met", "Given meanwhile", -5))
	r.pass(time.Hour)
	r.set("", settings.PausedKey, "off")

	// Nothing read the second conversation during the pause, and its title sums up what was said then.
	again := []memory.Batch{talk("met", "Given meanwhile", -5), talk("missed", "What was said", -5, 30), talk("other", "Kilns", -5)}
	r.ingest(automatic, again...)
	r.ingest(intoPersonal, again...)
	equal(t, titles(), "met:", "missed:", "other:Kilns")
	r.ingest(automatic, talk("met", "Given later", -5))
	equal(t, titles(), "met:Given later", "missed:", "other:Kilns")
}
