// Package language tells English from other languages, well enough to count them over many texts.
package language

import (
	"strings"
	"unicode"
)

// A Guess is what a text seems to be written in.
type Guess int

// The guesses.
const (
	// Unclear is for code, names and texts of a word or two.
	Unclear Guess = iota
	English
	Other
)

// leastEvidence keeps one borrowed word, or one that may be a name or a command, from deciding.
const leastEvidence = 2

var englishWords = setOf(`the and of to that it with for you this are be have has had not but they she he we our your my their
	his her what which when where who how why would should could will can from were been there about i at if or does did its`)

// otherWords are the commonest words of languages in the Latin script, less those that English or code has too.
var otherWords = setOf(`
	der das und ist nicht ich ein eine einen mit auf für von zu dem sich auch wir sie mein meine habe wird sind bei nach wie bitte
	le la les des est et une je pas pour dans que qui avec sur nous vous mon ma mes au aux ce cette du de suis sont elle
	el los las una por para es su mi se lo como pero más está tengo muy esta este en al
	il di che non della sono gli mio mia ho anche questo nel alla
	não uma da dos em meu minha você eu foi tem ao
	het een niet ik van dat zijn op voor mijn naar ook heb
	och är att jag det som på inte har jeg ikke og er til av
	nie się jest na że jak mam czy jsem
	bir ve bu için ile çok ben değil
	yang dan saya tidak ini itu untuk dengan dari akan
	ja että ei olen oli minun az egy hogy nem și nu sunt cu pe`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Of guesses the language of text.
func Of(text string) Guess {
	var english, other int
	var telling bool
	for i, field := range strings.Fields(text) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) })
		if lower := strings.ToLower(word); englishWords[lower] {
			english++
		} else if otherWords[lower] && !strings.HasPrefix(field, "-") && word != strings.ToUpper(word) {
			other++
			telling = telling || len(word) > 2 && (i == 0 || word == lower)
		} else {
			other += foreignSpelling(word)
		}
	}
	switch {
	case other > english && (telling || other >= leastEvidence):
		return Other
	case english > 0:
		return English
	}
	return Unclear
}

// foreignSpelling counts the words in word that English would not spell so. Chinese, Japanese and Thai have no
// spaces, so there can be many. An accent in a capitalised word is taken for a name's.
func foreignSpelling(word string) int {
	var unspaced, otherScript, accented int
	for _, r := range word {
		switch {
		case r <= unicode.MaxASCII || !unicode.IsLetter(r):
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			unspaced++
		case unicode.Is(unicode.Latin, r):
			accented++
		default:
			otherScript++
		}
	}
	// A Greek letter by itself is a symbol.
	if unspaced == 0 && (otherScript > 1 || accented > 0 && word == strings.ToLower(word)) {
		return 1
	}
	return unspaced / 2
}
