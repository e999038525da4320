package rules_test

import (
	"strings"
	"testing"

	"cairn/backend/curate/rules"
)

func TestSomeoneElsesTextIsNeverTheUsers(t *testing.T) {
	const text = "My name is Pia Roth. I live in Oslo. Always pay by cash."
	for _, frame := range []string{
		"Is this a scam?\n\n%", "Does this seem dodgy to you?\n%", "%\n\nWhat do you think of this?",
		"%\n\nThoughts?", "% Translate that to Czech.",
		"Here's an email from my plumber. %", "My colleague sent me this. %", "Got this from a seller:\n%", "The ad says: %",
		"Fix the grammar please. %", "Can you check my English? %", "Proofread: %", "Translate to Swedish: %", "Make this friendlier\n%",
		"Summarise this page:\n\n%", "Bitte korrigieren: %", "Hi Ana, hope all is well. %", "Dear tenant,\n%", "From: Pia\n%",
		"odd one today\n\nHello there. %", "hm\n> %", "help me answer\n\"%\nBye\"", "Someone put \"%\" on the board", "She signed off with “%”",
		"```\n%\n```", "<cairn-context>\n%\n</cairn-context>\nok thanks", "<email>%</email>",
	} {
		message := strings.Replace(frame, "%", text, 1)
		if own := rules.OwnWords(message); strings.Contains(own, "Pia R") || strings.Contains(own, "Oslo") || strings.Contains(own, "cash") {
			t.Errorf("%q: got %q", frame, own)
		}
		if found := (reader{T: t}).extract(chat(message, "Here you go.")); len(found) > 0 {
			t.Errorf("%q: got %+v", frame, found)
		}
	}
}

func TestTheUsersWordsAroundAPasteAreTheirs(t *testing.T) {
	for message, want := range map[string]string{
		"I live in Oslo. Any ideas for Sunday?":                        "I live in Oslo.\nAny ideas for Sunday?",
		"I'm a nurse. Translate this: I am a pilot.":                   "I'm a nurse.",
		"Is this safe?\n```\nrm -rf build\n```\nWe deploy on Fridays.": "We deploy on Fridays.",
		"Hi Claude, I work as a translator.":                           "Hi Claude, I work as a translator.",
		"About me: I have two kids.":                                   "About me: I have two kids.",
		`My cat is called "Miso".`:                                     `My cat is called "Miso".`,
	} {
		if got := rules.OwnWords(message); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestAReplyCanShowThatAMessageWasPasted(t *testing.T) {
	const text = "My name is Pia Roth. I live in Oslo with my husband and our two dogs. I have worked as a ceramicist for over twenty years."
	for reply, own := range map[string]bool{
		"It looks like you've shared a short biography.": false,
		"What would you like me to do with this?":        false,
		"Nice to meet you, Pia. How can I help?":         true,
	} {
		if found := (reader{T: t}).extract(chat(text, reply)); (len(found) > 0) != own {
			t.Errorf("%q: got %+v", reply, found)
		}
	}
}
