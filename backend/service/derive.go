package service

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// A forgotten memory is withheld from messages that repeat it, if it is long enough not to be there by chance.
const (
	minPhraseBytes = 12
	maxPhraseBytes = 8 << 10
)

// A wording finds a memory's words in other text, whatever their case and spacing.
type wording struct {
	memory memory.ID
	text   string
	words  []string
	// clue is the longest word in lower case. Looking for it is far cheaper than the pattern.
	clue    string
	pattern *regexp.Regexp
	terms   func() []index.Term
	// forgotten and restriction are the memory's.
	forgotten   bool
	restriction memory.Restriction
}

func newWording(id memory.ID, text string) *wording {
	statement := memory.Statement(text)
	if len(statement) < minPhraseBytes || len(statement) > maxPhraseBytes {
		return nil
	}
	words := strings.Fields(statement)
	longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	return &wording{memory: id, text: text, words: words, clue: strings.ToLower(longest), terms: sync.OnceValue(func() []index.Term { return index.Terms(text) })}
}

// spans takes the text and its lower-case form.
func (p *wording) spans(text, lower string) []memory.Span {
	if p == nil || !strings.Contains(lower, p.clue) {
		return nil
	}
	if p.pattern == nil {
		quoted := make([]string, len(p.words))
		for i, word := range p.words {
			quoted[i] = regexp.QuoteMeta(word)
		}
		p.pattern = regexp.MustCompile(`(?i)` + strings.Join(quoted, `[\s\p{Z}]+`))
	}
	var spans []memory.Span
	for _, at := range p.pattern.FindAllStringIndex(text, -1) {
		if !midWord(text, at[0]) && !midWord(text, at[1]) {
			spans = append(spans, memory.Span{Start: at[0], End: at[1]})
		}
	}
	return spans
}

// midWord reports whether a place is inside a word or number, as after "80" in "8080". Scripts from Thai on have no spaces to go by.
func midWord(text string, at int) bool {
	inWord := func(r rune, _ int) bool {
		return (r < 0x0E00 || unicode.Is(unicode.Latin, r)) && unicode.In(r, unicode.L, unicode.N)
	}
	return inWord(utf8.DecodeLastRuneInString(text[:at])) && inWord(utf8.DecodeRuneInString(text[at:]))
}

func (p *wording) in(text string) []memory.Span { return p.spans(text, strings.ToLower(text)) }

// derive records what a memory or summary was drawn from: of a message, the place that quotes it, or else the whole.
func (e *edit) derive(kind memory.Kind, id memory.ID, block *memory.Block, text string, sources []string) error {
	if err := inRange("number of sources", len(sources), 0, maxSources); err != nil {
		return err
	}
	for _, ref := range sources {
		r, err := e.view.find(e.Tx, ref, memory.Read)
		if err != nil {
			return err
		}
		if r.block() != block.ID || r.forgotten() {
			return memory.Errorf(memory.Invalid, "The source %s is forgotten, or in another Block.", r.id().Short()).WithHint("Leave it out.")
		}
		d := memory.Derivation{DerivedKind: kind, DerivedID: id, SourceKind: memory.MemoryKind, SourceID: r.id()}
		if r.message != nil {
			d.SourceKind = memory.MessageKind
			if spans := newWording(id, text).in(r.message.Text); len(spans) > 0 {
				d.Span = spans[0]
			}
		}
		if err := e.PutDerivation(d); err != nil {
			return err
		}
	}
	return nil
}

// phrasesOf returns a phrase for each wording that a memory has had.
func (e *edit) phrasesOf(id memory.ID) ([]*wording, error) {
	history, err := e.OpenedHistory(id)
	var phrases []*wording
	for _, version := range history {
		if p := newWording(id, version.Text); p != nil && !slices.ContainsFunc(phrases, func(known *wording) bool { return known.text == p.text }) {
			now := &history[len(history)-1]
			p.forgotten, p.restriction = now.State == memory.Forgotten, now.Restriction()
			phrases = append(phrases, p)
		}
	}
	return phrases, err
}

// eachRepeat visits what else in a memory's Block has its words.
func (e *edit) eachRepeat(m *memory.Memory, visit func(record, *wording) error) error {
	sh, shelfErr := e.service.loadedShelf(context.Background(), m.BlockID)
	phrases, err := e.phrasesOf(m.ID)
	for i := 0; i < len(phrases) && firstError(shelfErr, err) == nil; i++ {
		p := phrases[i]
		// Not compounds: in a message they may run on, as "v2.4" does into "v2.4.1".
		terms := slices.DeleteFunc(slices.Clone(p.terms()), func(t index.Term) bool { return strings.ContainsAny(t.Word, "./:@") })
		for _, item := range sh.index.Holding(terms) {
			if err == nil && item.ID != m.ID && len(p.in(item.Text)) > 0 {
				err = e.withRecord(item.ID, func(r record) error { return visit(r, p) })
			}
		}
	}
	return firstError(shelfErr, err)
}

// withholdMentions ties a memory that is being forgotten to the messages that repeat it, and to the
// curator's memories that do, which then go with it. What a person or a client stored is theirs to forget.
func (e *edit) withholdMentions(m *memory.Memory) error {
	delete(e.phrases, m.BlockID)
	return e.eachRepeat(m, func(r record, p *wording) error {
		if r.message != nil {
			return e.recordMentions(r.message, p)
		}
		if r.memory.Origin.Actor != memory.CuratorActor || r.forgotten() || !e.view.sees(r.memory) {
			return nil
		}
		return e.PutDerivation(memory.Derivation{DerivedKind: memory.MemoryKind, DerivedID: r.id(), SourceKind: memory.MemoryKind, SourceID: m.ID})
	})
}

// withoutForgotten returns a note's text less the words of its Block's forgotten memories.
func (e *edit) withoutForgotten(block memory.ID, text string) (string, error) {
	phrases, err := e.forgottenPhrases(block)
	if len(phrases) == 0 {
		return text, err
	}
	masked, lower := memory.Message{Text: text}, strings.ToLower(text)
	for _, p := range phrases {
		masked.Withheld = append(masked.Withheld, p.spans(text, lower)...)
	}
	return masked.VisibleText(), err
}

// withholdForgotten ties a message that is entering a Block to the forgotten and restricted memories that it repeats.
func (e *edit) withholdForgotten(block memory.ID, m *memory.Message) error {
	phrases, err := e.forgottenPhrases(block)
	return firstError(err, e.recordMentions(m, phrases...), e.withholdRestricted(block, m))
}

func (e *edit) forgottenPhrases(block memory.ID) ([]*wording, error) {
	if phrases, ok := e.phrases[block]; ok {
		return phrases, nil
	}
	e.phrases[block] = nil
	err := e.EachMemory(vault.MemoryFilter{Block: block, State: memory.Forgotten}, func(forgotten memory.Memory) error {
		phrases, err := e.phrasesOf(forgotten.ID)
		e.phrases[block] = append(e.phrases[block], phrases...)
		return err
	})
	return e.phrases[block], err
}

func (e *edit) recordMentions(m *memory.Message, phrases ...*wording) error {
	if len(phrases) == 0 {
		return nil
	}
	lower := strings.ToLower(m.Text)
	for _, p := range phrases {
		for _, span := range p.spans(m.Text, lower) {
			m.Withhold(span, p.forgotten, p.restriction)
			tied, err := e.Derived(m.ID)
			if err == nil && !slices.ContainsFunc(tied, func(d memory.Derivation) bool { return d.DerivedID == p.memory && d.Span == span }) {
				err = e.PutDerivation(memory.Derivation{
					DerivedKind: memory.MemoryKind, DerivedID: p.memory, SourceKind: memory.MessageKind, SourceID: m.ID, Span: span, Mention: true,
				})
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// rewrite gives a stored message other text. Offsets into the old text would then point at the
// wrong words, so each quotation of it is widened to the whole message.
func (e *edit) rewrite(m *memory.Message, text string) error {
	grown := strings.HasPrefix(text, m.Text)
	if m.Text = text; grown {
		return nil
	}
	if len(m.Withheld) > 0 {
		m.Withheld = []memory.Span{{}}
	}
	return e.WidenQuotations(m.ID)
}
