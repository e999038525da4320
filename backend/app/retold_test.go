package app

import (
	"slices"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// report ingests an episode of work that ends in a reply.
func (r *rig) report(key, date, reply string) {
	r.t.Helper()
	batch := saidOn(date, chat(key, "/code/alpha", "fix it", "Changed: queue.go", reply))
	turns := batch.Transcripts[0].Turns
	turns[1].Work, turns[2].Role = true, memory.Assistant
	r.ingest(intoPersonal, batch)
	r.wait()
}

const (
	lostEmails = "Root cause: emails were silently lost because the worker called `ackMessage` before sending them, so a crash dropped the whole batch. " +
		"Fix: the worker now calls `ackMessage` only after the SMTP server has accepted the email."
	lostEmailsAgain = "The bug was that `ackMessage` ran ahead of the SMTP send, so emails were lost whenever the worker crashed. " +
		"The fix is to acknowledge each one when delivery has succeeded, instead of on receipt."
)

func TestALessonThatIsToldTwiceIsOneMemoryUntilThatIsUndone(t *testing.T) {
	const another = "Root cause: emails showed broken accents because `renderBody` never set a charset, so clients fell back to Latin-1. " +
		"Fix: the template now always declares UTF-8 in its header, instead of leaving that to the client."
	r := newRig(t, curated, realEmbedder(t))
	r.report("plan", "2026-03-02", lostEmails)
	r.report("accents", "2026-03-02", another)
	r.report("commit", "2026-03-02", lostEmailsAgain)
	if got := r.listed(""); len(got) != 2 || !slices.Contains(got, another) || !slices.Contains(got, lostEmails) {
		t.Fatalf("got %q", got)
	}
	kept := r.holding("", lostEmails)
	why := must(r.Why(r.ctx, wire.Owner(), ref(kept.ID)))(t)
	if why.Evidence[0].Conversation == why.Evidence[len(why.Evidence)-1].Conversation {
		t.Errorf("want both conversations as its sources: %+v", why)
	}

	must(r.UndoDecision(r.ctx, wire.Owner(), ref(r.decision(memory.ActMerge).ID)))(t)
	must(r.Reread(r.ctx, wire.Owner(), wire.BlocksScope{}))(t)
	if r.wait(); len(r.listed("")) != 3 {
		t.Errorf("after the undo: %q", r.listed(""))
	}
}

func TestLessonsOnOneSubjectStayApart(t *testing.T) {
	for name, c := range map[string]struct{ first, second, date string }{
		"weeks later":   {lostEmails, lostEmailsAgain, "2026-03-20"},
		"a value moved": {lostEmails + " It retries 3 times.", lostEmails + " It retries 5 times.", "2026-03-02"},
	} {
		r := newRig(t, curated, realEmbedder(t))
		r.report("first", "2026-03-02", c.first)
		if r.report("second", c.date, c.second); len(r.listed("")) != 2 {
			t.Errorf("%s: got %q", name, r.listed(""))
		}
	}
}
