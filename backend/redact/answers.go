package redact

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// A Question is a turn's request for a secret. The zero Question is none.
type Question struct {
	Class nameClass `json:"class"`
	// Direct says that nothing but the secret answers it, as with "What is the password?".
	Direct bool `json:"direct,omitempty"`
}

var (
	// otherAnswers are what people say in place of a password.
	otherAnswers = newWordSet(`abort anything cancel changed continue correct default dunno exactly forget forgot guess hello ignore later
		maybe never nevermind nothing okay please proceed right second secret sorry thanks unsure whatever which`)
	answerLeads  = newWordSet("it is it's its that's sure ok okay yes here here's use try just")
	otherObjects = newWordSet(`algorithm complexity field file format hash hashing length manager name path policy prompt requirements reset
		rules variable`)
	// request ends where the secret is named, after the few words that say which. Its first group is for a direct one.
	request = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[\s*(])(?:(what(?:['’]s| is| was)|enter` +
			`|(?:give|tell|send) me|provide|paste|wie lautet|quel est|cuál es)` +
			`|what|which|need|have|know|send|share|supply|type|confirm) (?:(?:the|your|its|an?|das|le|la) )?((?:\S+ ){0,3})[*_` + "`" + `]*$`)
	})
)

// Asks returns the secret that the end of a turn asks for.
func Asks(text string) (asked Question) {
	const reach = 400
	text = text[max(0, len(text)-reach):]
	eachName(text, func(n name) {
		if n.class > asked.Class {
			asked = cmp.Or(questionAt(text, n), asked)
		}
	})
	return asked
}

// questionAt tells "What is the password?" from "Shall I hash the password?".
func questionAt(text string, n name) Question {
	lead := lineBefore(text, n.start, maxName)
	lead = lead[strings.LastIndex(lead, ". ")+1:]
	ending := strings.TrimLeft(lineAfter(text, n.end, 4), "*` ")
	if len(strings.Fields(lead)) <= 2 && strings.IndexAny(ending, ":?？") == 0 && len(text)-n.end < 8 {
		return Question{n.class, true} // a prompt, as "Database password:" is
	}
	found := request().FindStringSubmatch(lead)
	if found == nil || joiningWords.inText(found[2]) {
		return Question{}
	}
	return Question{n.class, found[1] != ""}
}

// eachName visits the words that name a secret, and not a thing about one.
func eachName(text string, visit func(name)) {
	index, s := cueIndex(), scan{text: text}
	for i, bucket := index.next(text, 0); bucket != nil; i, bucket = index.next(text, i+1) {
		for _, k := range bucket {
			if k.value != nameCue && k.value != phraseCue || !hasPrefixFold(text[i:], k.text) {
				continue
			}
			n := name{passwordName, i, i + len(k.text)}
			if k.value == nameCue {
				n = s.nameAround(i)
			}
			if next, _ := wordAfter(text, n.end); n.class != plainName && n.class != passName && !otherObjects.has(next) {
				visit(n)
			}
		}
	}
}

// findAnswer looks for what was asked for in the first lines of a reply.
func (s *scan) findAnswer(asked Question) {
	const reach = 200
	if asked.Class == plainName || strings.Contains(s.text, markerPrefix) {
		return
	}
	if asked.Direct && asked.Class == passwordName && s.findPlainAnswer() {
		return
	}
	for i := spaces.skip(s.text, 0, reach); i < min(len(s.text), reach); {
		v := readValue(s.text, i)
		v.form = spoken
		short := len(s.text) <= reach || endsLine(s.text, v.end+1)
		if short && (asked.Class != passwordName || len(v.text) >= 6 || len(v.text) == len(strings.TrimSpace(s.text))) && !isMeasure(s.text, v) {
			s.addValue(asked.Class, v)
		}
		i = spaces.skip(s.text, max(i+1, spokenWordEnd(s.text, i)), reach)
	}
}

// findPlainAnswer takes a reply that is only a word or a passphrase.
func (s *scan) findPlainAnswer() bool {
	start := spaces.skip(s.text, 0, maxName)
	for range 3 {
		end := spokenWordEnd(s.text, start)
		if !answerLeads.has(strings.TrimRight(s.text[start:end], ",:")) {
			break
		}
		start = blanks.skip(s.text, end, 2)
	}
	v := readValue(s.text, start)
	if phrase, ok := readPassphrase(s.text, start, 3); ok {
		v = phrase
	} else if len(v.text) < 5 || isPredicate(v.text) || otherAnswers.has(v.text) || joiningWords.has(v.text) {
		return false
	}
	if strings.Trim(s.text[v.end:], " \r\n.\"'`*") != "" {
		return false
	}
	v.form = setting
	return s.addSpokenValue(passwordName, v) > 0
}
