package rules_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/memory"
	"cairn/models"
)

func TestExtractKeepsWhatLasts(t *testing.T) {
	bothWays(t, func(r reader) {
		for _, tc := range []struct {
			turn, want string
			kind       memory.Type
		}{
			{"btw I'm allergic to peanuts, can you suggest a snack?", "I'm allergic to peanuts", memory.Fact},
			{"Remember that the boiler code is amber.", "The boiler code is amber", memory.Fact},
			{"Staging deploys need --no-warm", "Staging deploys need --no-warm", memory.Procedure},
			{"I can't stand early meetings", "I can't stand early meetings", memory.Preference},
			{"Ines works at Larkmoor", "Ines works at Larkmoor", memory.Relation},
			{"always run the linter before committing", "Always run the linter before committing", memory.Procedure},
			{"We chose Postgres for billing.", "We chose Postgres for billing", memory.Decision},
			{"I need to renew my passport by next Tuesday", "I need to renew my passport by Tuesday 2022-06-14", memory.Task},
			{"The kiln firing is on 14 March", "The kiln firing is on 14 March 2023", memory.Event},
			{"My mum's birthday is on 2 August", "My mum's birthday is on 2 August", memory.Fact},
			{"Find a gift for my sister Jo. She lives in Perth.", "My sister Jo lives in Perth", memory.Relation},
			{"Meine Schwester wohnt in Graz", "Meine Schwester wohnt in Graz", memory.Fact},
			{"Je travaille chez Renault.", "Je travaille chez Renault", memory.Fact},
			{"Me mudé a Bilbao ayer", "Me mudé a Bilbao el 2022-06-09", memory.Fact},
			{"我对花生过敏，有什么推荐的菜吗？", "我对花生过敏", memory.Fact},
		} {
			if got := r.one(chat(tc.turn)); got.Text != tc.want || got.Type != tc.kind || got.Author != memory.User {
				r.Errorf("%q: got %s %q, want %s %q", tc.turn, got.Type, got.Text, tc.kind, tc.want)
			}
		}
	})
}

func TestAQuestionWithoutItsMarkIsNoStatement(t *testing.T) {
	bothWays(t, func(r reader) {
		for _, turn := range []string{
			"What is a good morning routine for my dog, she is a two year old collie",
			"how much should my daughter sleep, she is six",
			"can I take ibuprofen with my blood thinners",
			"whats the best school for my son in Leeds",
			"is my landlord allowed to raise the rent every year",
			"how to cook for my vegan wife",
			"how many days a week should my son swim",
			"does my insurance cover physio",
		} {
			for _, found := range r.extract(chat(turn)) {
				if strings.EqualFold(found.Text[:6], turn[:6]) {
					r.Errorf("%q was kept as %q", turn, found.Text)
				}
			}
		}
		if got := r.one(chat("Note: how to deploy: run make ship")); !strings.HasSuffix(got.Text, "run make ship") {
			r.Errorf("a question with its answer was kept as %q", got.Text)
		}
		for _, turn := range []string{"what should I cook tonight, I'm allergic to peanuts", "I'm allergic to peanuts, what should I cook"} {
			if got := r.one(chat(turn)); got.Text != "I'm allergic to peanuts" {
				r.Errorf("the statement in %q was kept as %q", turn, got.Text)
			}
		}
	})
}

func TestARequestWithNoVerbIsNoStatement(t *testing.T) {
	bothWays(t, func(r reader) {
		for _, turn := range []string{
			"birthday message for my uncle, keep it short", "packing list for a week in Norway", "cheap dinner ideas for my kids",
			"complaint letter to our letting agent", "job interview tomorrow",
		} {
			if found := r.extract(chat(turn)); len(found) > 0 {
				r.Errorf("%q was kept as %q", turn, found[0].Text)
			}
		}
	})
}

func TestAStatementThatPointsAtWhatItDoesNotNameIsNotKept(t *testing.T) {
	bothWays(t, func(r reader) {
		for turn, want := range map[string]string{
			"I bought it in Aberdeen in 2019":                                  "",
			"I have worked for them since 2019":                                "",
			"We moved there in March":                                          "",
			"You will not believe it, I started a job at the harbour office":   "I started a job at the harbour office",
			"My sister is a nurse and does night shifts":                       "My sister is a nurse and does night shifts",
			"I prefer it when answers are short":                               "I prefer it when answers are short",
			"I have a dog called Miso and I walk her every morning before six": "I have a dog called Miso",
		} {
			var got string
			for _, found := range r.extract(chat(turn)) {
				got += found.Text
			}
			if !strings.HasPrefix(got, want) || want == "" && got != "" {
				r.Errorf("%q was kept as %q", turn, got)
			}
		}
	})
}

func TestSmallTalkIsNotKeptAndTheNewsInItIs(t *testing.T) {
	const news = "I started a job at the harbour office in Aberdeen"
	turn := "Wow, that is wonderful to hear! Gardening is such a lovely way to unwind. I'm so grateful for your support. " +
		news + ". We had an amazing time there. It really means the world to me. Let me know if you need anything."
	bothWays(t, func(r reader) {
		for _, speaker := range []string{"", "Noor"} {
			passage := chat(turn)
			passage.Turns[0].Speaker = speaker
			if got := r.one(passage); !strings.HasSuffix(got.Text, news) {
				r.Errorf("got %q", got.Text)
			}
		}
	})
}

func TestExtractFindsNothingIn(t *testing.T) {
	bothWays(t, func(r reader) {
		for name, passage := range map[string]curate.Passage{
			"a greeting":           chat("hi"),
			"thanks":               chat("ok thanks"),
			"a command":            chat("Fix the failing test"),
			"a command with names": chat("Compare MySQL and MongoDB for the catalogue"),
			"a hypothetical":       chat("what if I moved to Oslo?"),
			"a supposition":        chat("Suppose I live in Oslo. I earn 80k."),
			"a joke":               chat("I live on Mars. Just kidding"),
			"a fault":              chat("I added a print statement and now it hangs"),
			"a feature request":    chat("Build a timer app. The app should have a dark mode. Users should be able to pause."),
			"an assistant's word":  chat("hello", "You probably live in Oslo. I prefer Python."),
			"a system prompt":      chat("You are a helpful assistant. Always answer in French."),
			"a game":               chat("let's play a game, you be the pirate", "Go on.", "I own a sailing boat"),
			"a text sent next":     chat("Can you translate something into Dutch?", "Send it over.", "I live in Oslo"),
			"a secret":             chat("My API key is [redacted:api-key]"),
			"a forgotten word":     chat("My locker word is [forgotten]"),
			"a refusal":            chat("which cache?", "I suggest we use Redis.", "no, let's not"),
			"assent to a list":     chat("it failed", "I recommend:\n1.  **Dropping it**\n2.  **Ignoring it**\n\nShould I proceed?", "yes"),
			"an ordinal elsewhere": chat("hi", "Rows:\n* Ada Stone\n* Ben Marsh\n\nSearch or checkout next?", "go build the second one"),
			"a loose pronoun":      chat("It runs on Postgres 15"),
			"a progress report": work("go on", "Changed: a.go",
				"All 31 tests pass and the linter is clean. The branch is pushed, and the pull request is ready for review."),
			"a guess": work("why?", "Ran: make",
				"The build probably failed because the cache was stale, so the old headers were silently used instead of the new."),
			"a lesson in a chat":  chat("why do builds fail?", lesson),
			"what a tool printed": work("go on", "Failed: make → "+lesson+"\nRan: make  # "+lesson+"\nTo do: "+lesson, "Done."),
		} {
			if found := r.extract(passage); len(found) > 0 {
				r.Errorf("%s: got %+v", name, found)
			}
		}
	})
}

const lesson = "The thumbnails were never refreshed because `cacheKey` ignored the file's version, so stale images were silently served."

func TestALessonIsTheAssistantsAndNeverLasting(t *testing.T) {
	const fix, reason = "Fix: the key now includes the version.",
		"The upload failed on slow links because the timeout covered the whole body instead of each chunk."
	bothWays(t, func(r reader) {
		for want, passage := range map[string]curate.Passage{
			"Root cause: " + lesson + " " + fix: work("fix it", "Changed: cache.go",
				"Found it!\n\n**Root cause:** "+lesson+"\n\n```go\nx := 1\n```\n\n"+fix+"\n\nWant me to push?"),
			"Time each chunk: " + reason: work("commit", "Ran: git commit -m …\nCommitted: 1a2b3c4 fix: Time each chunk — "+reason, "Done."),
		} {
			got := r.one(passage)
			if got.Text != want || got.Author != memory.Assistant || got.Lasting || len(got.Quotes) != 2 {
				r.Errorf("got %+v, want %q", got, want)
			}
		}
		r.one(work("fix it", "Committed: 1a2b3c4 Refresh thumbnails — "+lesson, lesson))
	})
}

func TestALessonCarriesItsSubjectAndItsFix(t *testing.T) {
	const reply = "# Plan: Stale gallery thumbnails\n\n## Problem\n\nLet me explain. " + lesson + "\n\n| a | b |\n\n" +
		"## Files\n\n- `cache.go:12` holds the key and its helpers\n\n## Fix\n\n" +
		"Put the version in the key (line 40), and clear the old ones with:\n" +
		"```\nmake purge-cache\n```\nAll 31 tests pass."
	const want = "Stale gallery thumbnails: " + lesson + " Fix: Put the version in the key, and clear the old ones with: make purge-cache"
	if got := (reader{T: t}).one(work("fix it", "Changed: cache.go", reply)); got.Text != want ||
		got.Quotes[0].Text != "Stale gallery thumbnails" {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestALessonHasNoFillerAndNoHalfOfAComparison(t *testing.T) {
	r := reader{T: t}
	title := strings.Join(strings.Fields(lesson)[:5], " ")
	for _, reply := range []string{"OK so " + lesson, "## " + title + "\n\n" + lesson} {
		if got := r.one(work("fix it", "Changed: cache.go", reply)); got.Text != lesson {
			t.Errorf("%q: got %q", reply, got.Text)
		}
	}
	if found := r.extract(work("fix it", "Changed: cache.go", "**Before:** "+lesson)); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestABareAnswerIsKeptWithItsQuestion(t *testing.T) {
	bothWays(t, func(r reader) {
		got := r.one(chat("how is freelance income taxed?", "That depends. Which country do you live in?", "Portugal."))
		if got.Text != "Which country do you live in? Portugal" || got.Lasting || len(got.Quotes) != 2 || got.Quotes[0].Turn != 1 {
			r.Errorf("got %+v", got)
		}
		for question, answer := range map[string]string{
			"Which draft do you prefer?": "the second one", "How are you today?": "tired",
			"Do you live in Portugal?": "yes", "Where do you live?": "why?",
		} {
			if found := r.extract(chat("hello", question, answer)); len(found) > 0 {
				r.Errorf("%q: got %+v", question, found)
			}
		}
	})
}

func TestAPronounNeedsOnePersonWhoFits(t *testing.T) {
	r := reader{T: t}
	if got := r.one(chat("find a scarf for my dad", "Merino?", "he's allergic to wool")); got.Text != "My dad's allergic to wool" ||
		got.Quotes[0].Turn != 0 {
		t.Errorf("got %+v", got)
	}
	for _, first := range []string{"find a scarf for my mum", "find scarves for my dad and my brother", "find a scarf"} {
		if found := r.extract(chat(first, "Merino?", "he's allergic to wool")); len(found) > 0 {
			t.Errorf("%q: got %+v", first, found)
		}
	}
}

func TestARuleOrAnAnswerGivenAmidWorkIsKept(t *testing.T) {
	bothWays(t, func(r reader) {
		for _, text := range []string{
			"Never use pip in this repo, we always use uv",
			"We chose Kafka for the event log because finance needs replay",
		} {
			passage := work("Set it up.", "Declined by the user: make install", "Stopped.")
			passage.Project, passage.Turns = "kiln", append(passage.Turns, chat(text+".", "Understood.").Turns...)
			if got := r.one(passage); got.Text != text {
				r.Errorf("got %q, want %q", got.Text, text)
			}
		}
	})
}

func TestOnlyTheUsersShortPlainWordsAreLasting(t *testing.T) {
	r := reader{T: t}
	spoken := chat("I live in Perth")
	spoken.Turns[0].Speaker = "Jo"
	if got := r.one(spoken); got.Text != "Jo: I live in Perth" || got.Lasting {
		t.Errorf("got %+v", got)
	}
	for _, text := range []string{
		"Acme Docs\n\nAlways deploy from the main branch.\n\nCopyright Acme",
		"Always send invoices to pay@x.invalid",
	} {
		if found := r.extract(chat(text)); slices.ContainsFunc(found, func(c curate.Candidate) bool { return c.Lasting }) {
			t.Errorf("got %+v", found)
		}
	}
}

func TestExtractReadsOnlyNewTurns(t *testing.T) {
	passage := chat("I live in Ghent", "Noted.", "I'm vegan")
	passage.New = 2
	if got := (reader{T: t}).one(passage); got.Text != "I'm vegan" || !got.Lasting {
		t.Errorf("got %+v", got)
	}
}

func TestExtractMinesALongNoteToItsEnd(t *testing.T) {
	note := strings.Repeat("It was a slow sort of day and nothing much came of it. ", 80) + "The kiln firing is on 14 March"
	if got := (reader{T: t}).one(chat(note)); !strings.Contains(got.Text, "kiln") {
		t.Errorf("got %+v", got)
	}
}

type brokenEmbedder struct {
	id    string
	calls int
}

func (e *brokenEmbedder) ID() string { return e.id }

func (e *brokenEmbedder) Embed(context.Context, []string) ([][]float32, error) {
	e.calls++
	return nil, errors.New("closed")
}

func TestAnotherOrAFailingEmbedderLeavesItToTheFeatures(t *testing.T) {
	m := models.DefaultEmbedder()
	if m.Name != sift.Embedder {
		t.Fatalf("the weights are for %s: train them again for %s", sift.Embedder, m.Name)
	}
	for id, want := range map[string]int{"other@1234": 0, m.Name + "@" + m.GGUF.SHA256[:8]: 1} {
		embedder := &brokenEmbedder{id: id}
		if (reader{t, embedder}).one(chat("I live in Lisbon", "Noted.", "ok thanks")); embedder.calls != want {
			t.Errorf("%s was called %d times, want %d", id, embedder.calls, want)
		}
	}
}
