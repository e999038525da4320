package llm

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hybridgroup/yzma/pkg/llama"
	"golang.org/x/text/unicode/norm"
)

const (
	// BERT reads a word of more than maxWordRunes as one unknown token, which is also what unknownWord becomes.
	maxWordRunes = 100
	unknownWord  = "\U0001FAA8"
	// bytesPerToken is more than text averages under any vocabulary.
	bytesPerToken = 32
)

const stripAccentsKey = "tokenizer.ggml.normalizer.strip_accents"

// A metadataOverride is llama.cpp's llama_model_kv_override. A list of them ends with an empty one.
type metadataOverride struct {
	kind int32
	key  [128]byte
	_    [16]int64 // the value, where zero is false
}

// keepMarks turns off llama.cpp's removal of accents, which also takes the vowels out of Hindi and keeps only
// the first letter of a Hangul syllable. leadingWords does that job instead.
var keepMarks = func() (list [2]metadataOverride) {
	const boolean = 2
	list[0].kind = boolean
	copy(list[0].key[:], stripAccentsKey)
	return list
}()

// A tokeniser turns any string into at most maxTokens tokens. It is safe for concurrent use.
type tokeniser struct {
	vocab     llama.Vocab
	maxTokens int
	wordPiece bool
	// lexicon, if set, stands in for vocab.
	lexicon *lexicon
}

func (t tokeniser) within(maxTokens int) tokeniser {
	t.maxTokens = maxTokens
	return t
}

func (t tokeniser) tokens(text string) []llama.Token {
	var tokens []llama.Token
	switch head := text[:min(len(text), t.maxTokens*bytesPerToken)]; {
	case t.wordPiece:
		tokens = llama.Tokenize(t.vocab, leadingWords(text, t.maxTokens), true, false)
	case t.lexicon != nil:
		tokens = t.lexicon.tokens(head, t.maxTokens)
	default:
		tokens = llama.Tokenize(t.vocab, strings.ReplaceAll(strings.ToValidUTF8(head, ""), "\x00", ""), true, false)
	}
	if len(tokens) > t.maxTokens {
		tokens = append(tokens[:t.maxTokens-1], tokens[len(tokens)-1]) // the model expects its closing token
	}
	return tokens
}

// leadingWords returns the first count words of text, cleaned as BERT's own tokeniser would. Each is at least one
// token, so the rest need not be read.
func leadingWords(text string, count int) string {
	words := wordWriter{left: count}
	var letters []byte
	for at, r := range text {
		if words.left <= 0 {
			break
		}
		switch {
		case r == utf8.RuneError:
		case r < utf8.RuneSelf:
			words.add(r)
		default:
			letters = norm.NFD.AppendString(letters[:0], text[at:at+utf8.RuneLen(r)])
			for _, letter := range string(letters) {
				words.add(letter)
			}
		}
	}
	words.endWord()
	return words.out.String()
}

type wordWriter struct {
	out  strings.Builder
	word []rune
	left int
}

func (w *wordWriter) add(r rune) {
	switch {
	case r == '\t' || r == '\n' || r == '\r' || unicode.Is(unicode.Z, r):
		w.endWord()
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
	case standsAlone(r):
		w.endWord()
		w.word = append(w.word, r)
		w.endWord()
	case len(w.word) <= maxWordRunes:
		w.word = append(w.word, r)
	}
}

func (w *wordWriter) endWord() {
	if len(w.word) == 0 {
		return
	}
	if len(w.word) > maxWordRunes {
		w.out.WriteString(unknownWord)
	} else {
		w.out.WriteString(string(w.word))
	}
	w.out.WriteByte(' ')
	w.word = w.word[:0]
	w.left--
}

// standsAlone reports whether BERT takes r as a word by itself.
func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r) || unicode.Is(unicode.Unified_Ideograph, r)
}
