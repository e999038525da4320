// Package ingesttest writes synthetic histories of any size for tests and benchmarks. The same seed gives the same bytes.
package ingesttest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// An author makes up text whose word frequencies follow Zipf's law, so that it indexes and compresses like real text.
type author struct {
	*rand.Rand
	words []string
	ranks *rand.Zipf
	now   time.Time
}

const (
	vocabularySize = 50_000
	commonWords    = "the to a and of in is it that for you we this with on be can not use file test if as when should add " +
		"change error function build server data user query config deploy cache index database request branch release " +
		"invoice billing schema migration timeout retry queue token layout meeting budget recipe garden travel café 京都"
)

func newAuthor(seed uint64) *author {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 1)), words: strings.Fields(commonWords), now: time.Date(2024, 1, 8, 9, 0, 0, 0, time.UTC)}
	syllables := strings.Fields("ba ce di fo gu ha ke li mo nu pa re si to vu lan mer tor sel kin dor ven ish ral ent ost")
	for len(a.words) < vocabularySize {
		var word strings.Builder
		for range 2 + a.IntN(3) {
			word.WriteString(syllables[a.IntN(len(syllables))])
		}
		a.words = append(a.words, word.String())
	}
	a.ranks = rand.NewZipf(a.Rand, 1.15, 2.7, vocabularySize-1)
	return a
}

func (a *author) word() string { return a.words[a.ranks.Uint64()] }

// around returns a length near the typical one, and now and then far above it.
func (a *author) around(typical int) int { return 1 + int(float64(typical)*(0.15+0.85*a.ExpFloat64())) }

func (a *author) prose(words int) string {
	var text strings.Builder
	for i := range words {
		text.WriteString(a.word())
		switch gap := a.IntN(60); {
		case i == words-1:
			text.WriteString(".")
		case gap == 0:
			text.WriteString(".\n\n")
		case gap < 5:
			text.WriteString(". ")
		default:
			text.WriteString(" ")
		}
	}
	return text.String()
}

func (a *author) code(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%4d\t%s%s := %s.%s(%q, []int{%d})\n", i+1, strings.Repeat("\t", a.IntN(3)),
			a.word(), a.word(), a.word(), a.word(), a.IntN(1000))
	}
	return text.String()
}

func (a *author) noise(bytes int) string {
	raw := make([]byte, bytes)
	for i := range raw {
		raw[i] = byte(a.Uint32())
	}
	return base64.StdEncoding.EncodeToString(raw)
}

func (a *author) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", a.Uint32(), a.IntN(1<<16), a.IntN(1<<12), a.IntN(1<<12), a.Int64N(1<<48))
}

func (a *author) tick() time.Time {
	a.now = a.now.Add(time.Duration(500+a.IntN(60_000)) * time.Millisecond)
	return a.now
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
