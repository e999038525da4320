package recall

import (
	"slices"
	"strings"
	"testing"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// reported adds an episode in a folder: a request and its reply, some days ago.
func reported(block *Block, daysAgo int, request, reply string) {
	conversation := &index.Conversation{ID: memory.NewID(), Folder: "/code/shop"}
	for i, m := range []memory.Message{{Role: memory.User, Text: request}, {Role: memory.Assistant, Text: reply}} {
		m.ID, m.Position, m.Time = memory.NewID(), i, now.AddDate(0, 0, -daysAgo)
		block.Index.Put(index.MessageItem(&m, conversation))
	}
}

func learnt(block *Block, daysAgo int, text string) {
	m := fact(string(memory.NewID()), text)
	m.ValidFrom, m.Origin = now.AddDate(0, 0, -daysAgo), memory.Origin{Actor: memory.CuratorActor, Author: memory.Assistant}
	block.Index.Put(index.MemoryItem(&m))
}

func TestALessonAndItsSourceAreToldOnce(t *testing.T) {
	const lesson = "The upload timeout is 30 seconds for each chunk, because slow links failed on the whole body."
	block := newBlock()
	reported(block, 9, "uploads fail", "Found it. "+lesson)
	learnt(block, 9, lesson)
	reported(block, 1, "uploads hang", strings.Replace(lesson, "30", "10", 1))
	got := ask([]*Block{block}, "what is the upload timeout?", 800).Text
	if strings.Count(got, "is 30 seconds") != 1 || !strings.Contains(got, "is 10 seconds") {
		t.Errorf("want the first value once, and the later one too:\n%s", got)
	}
}

func TestALessonRanksNoHigherThanItsSource(t *testing.T) {
	const (
		query  = "why did we put off locking the session file?"
		answer = "It needs flock, which Windows lacks, so that waits until the move to SQLite."
		aside  = "A stale session file made the banner show on each start, so its age is now checked."
	)
	block := newBlock()
	reported(block, 9, "shall we put off locking the session file?", answer)
	reported(block, 5, "the banner always shows", aside)
	learnt(block, 5, aside)
	got := ranked(block, query)
	if at := slices.Index(got, answer); at < 0 || slices.Contains(got[:at], aside) {
		t.Errorf("got %q", got)
	}
}
