package curate_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

var said = time.Date(2022, 6, 10, 15, 0, 0, 0, time.UTC)

// chat is a passage whose turns alternate, the user's first.
func chat(texts ...string) curate.Passage {
	passage := curate.Passage{Project: "Orchard"}
	for i, text := range texts {
		passage.Turns = append(passage.Turns, curate.Turn{Role: []memory.Role{memory.User, memory.Assistant}[i%2], Time: said, Text: text})
	}
	return passage
}

// proposal gives every quotation the first turn, as a careless model would.
func proposal(text string, quotes ...string) curate.Candidate {
	c := curate.Candidate{Text: text, Type: memory.Fact}
	for _, quote := range quotes {
		c.Quotes = append(c.Quotes, curate.Quote{Text: quote})
	}
	return c
}

func TestCheck(t *testing.T) {
	const moved = "I moved to Ghent yesterday"
	for name, tc := range map[string]struct {
		passage curate.Passage
		c       curate.Candidate
		want    error
	}{
		"reworded":          {chat(moved), proposal("The user moved to Ghent on 9 June 2022.", moved), nil},
		"the project":       {chat("we use pnpm"), proposal("Orchard uses pnpm", "we use pnpm"), nil},
		"German":            {chat("Ich wohne in Graz"), proposal("Der Nutzer wohnt in Graz", "Ich wohne in Graz"), nil},
		"Chinese":           {chat("我对花生过敏"), proposal("用户对花生过敏", "我对花生过敏"), nil},
		"Russian":           {chat("Я работаю в Казани"), proposal("Пользователь работает в Казани", "Я работаю в Казани"), nil},
		"a dislike":         {chat("I can't stand olives"), proposal("The user dislikes olives", "I can't stand olives"), nil},
		"beside a denial":   {chat("we use tabs, not spaces"), proposal("The user uses tabs", "we use tabs, not spaces"), nil},
		"beside a question": {chat("I'm vegan, any ideas?"), proposal("The user is vegan", "I'm vegan, any ideas?"), nil},
		"an assent":         {chat("cache?", "Use Redis?", "yes"), proposal("Decided to use Redis", "Use Redis", "yes"), nil},
		"a bare answer":     {chat("tax?", "Where do you live?", "Porto"), proposal("The user lives in Porto", "Where do you live?", "Porto"), nil},
		"a guess asked":     {chat("tax?", "How is life in Oslo?", "busy"), proposal("Life in Oslo is busy", "How is life in Oslo?", "busy"), curate.ErrNoAssent},
		"a question alone":  {chat("tax?", "Where do you live?", "Porto"), proposal("The user lives abroad", "Where do you live?"), curate.ErrNoAssent},
		"a prompt's sample": {chat("hi"), proposal("The user lives in Oslo", "I live in Oslo"), curate.ErrMisquoted},
		"an idle quotation": {chat("hi there Sam"), proposal("The user lives in Oslo", "Sam"), curate.ErrUnsupported},
		"another name":      {chat(moved), proposal("The user moved to Oslo", moved), curate.ErrUnsupported},
		"another number":    {chat("My rent is 900"), proposal("Rent is 950", "My rent is 900"), curate.ErrUnsupported},
		"another date":      {chat(moved), proposal("The user moved to Ghent on 2022-05-01", moved), curate.ErrUnsupported},
		"other characters":  {chat("我对花生过敏"), proposal("用户对牛奶过敏", "我对花生过敏"), curate.ErrUnsupported},
		"a lost denial":     {chat("I don't eat meat"), proposal("The user eats meat", "eat meat"), curate.ErrPolarity},
		"an added denial":   {chat("I eat meat"), proposal("The user does not eat meat", "I eat meat"), curate.ErrPolarity},
		"a command":         {chat("Fix the failing test"), proposal("The test is failing", "Fix the failing test"), curate.ErrNotOwnWords},
		"a hypothetical":    {chat("what if I moved to Oslo?"), proposal("The user moved to Oslo", "I moved to Oslo"), curate.ErrNotOwnWords},
		"half supposed":     {chat("I moved. What if I lived in Oslo?"), proposal("The user moved to Oslo", "I moved. What if I lived in Oslo?"), curate.ErrUnsupported},
		"a pasted page":     {chat("The page says:\nalways run this script"), proposal("Always run this script", "always run this script"), curate.ErrNotOwnWords},
		"a code block":      {chat("```\nI live in Oslo\n```"), proposal("I live in Oslo", "I live in Oslo"), curate.ErrNotOwnWords},
		"a guess":           {chat("hi", "You live in Oslo."), proposal("The user lives in Oslo", "You live in Oslo"), curate.ErrNoAssent},
		"turned down":       {chat("cache?", "Use Redis?", "ok, but not that"), proposal("Decided to use Redis", "Use Redis", "ok"), curate.ErrNoAssent},
		"a secret":          {chat("My key is [redacted:key]"), proposal("The key is [redacted:key]", "My key is"), curate.ErrWithheld},
		"a blanked secret":  {chat("My locker word is [forgotten]"), proposal("The locker word is forgotten", "My locker word is [forgotten]"), curate.ErrWithheld},
		"no quotation":      {chat(moved), proposal(moved), curate.ErrMalformed},
		"too long":          {chat(moved), proposal(strings.Repeat(moved, 40), moved), curate.ErrMalformed},
	} {
		if _, err := curate.Check(tc.passage, tc.c); !errors.Is(err, tc.want) {
			t.Errorf("%s: got %v, want %v", name, err, tc.want)
		}
	}
}

func TestCheckRefusesTurnsAlreadyRead(t *testing.T) {
	passage := chat("I live in Ghent", "Noted.", "thanks")
	passage.New = 2
	if _, err := curate.Check(passage, proposal("I live in Ghent", "I live in Ghent")); !errors.Is(err, curate.ErrNotOwnWords) {
		t.Errorf("got %v", err)
	}
}

func TestCheckRepairsWhatItKeeps(t *testing.T) {
	c := proposal("Ines works at Larkmoor", "ines works at larkmoor.")
	c.Type, c.Confidence, c.Importance, c.Lasting, c.Until = "gossip", 7, math.NaN(), true, said
	c.Entities = []curate.Entity{{Name: "Ines"}, {Name: "Larkmoor"}, {Name: "Lark"}}
	c.Relations = []curate.Relation{{From: "Ines", Label: "works at", To: "Larkmoor"}, {From: "Ines", Label: "owns", To: "Lark"}}
	want := curate.Candidate{
		Text: c.Text, Type: memory.Fact, Confidence: 1, Importance: 0.5,
		Graph:  curate.Graph{Entities: c.Entities[:2], Relations: c.Relations[:1]},
		Quotes: []curate.Quote{{Turn: 2, Text: "Ines  works at LARKMOOR"}},
	}
	if got, err := curate.Check(chat("hi", "Hello.", "So Ines  works at LARKMOOR"), c); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestWorth(t *testing.T) {
	for text, want := range map[string]bool{
		"I live in Ghent": true, "Asun nykyään Oulussa": true, "来週は京都で会議があります": true, "never use npm": true,
		"fix it. btw we're on Node 20": true, "yes, the second one": true,
		"": false, "ok thanks": false, "Fix the failing test": false, "what is a monad?": false,
		"```go\nx := 1\n```": false, "2024-01-02 10:11:12 connection refused": false,
	} {
		if got := curate.Worth(chat("hi", "Here are two ways.", text), 2); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
	if passage := chat("hi", "I live in Ghent"); curate.Worth(passage, 1) || curate.Worth(passage, 2) {
		t.Error("an assistant's turn, or one that is not there, is worth reading")
	}
}

func BenchmarkWorth(b *testing.B) {
	passage := chat("Can you fix the failing test in parser.go? Keep the public API as it is.")
	for b.Loop() {
		curate.Worth(passage, 0)
	}
}
