package erase

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/core/access"
	"cairn/backend/core/internal/vault"
	"cairn/backend/index"
	"cairn/backend/memory"
	words "cairn/backend/phrase"
	"cairn/backend/recall"
	"cairn/backend/recall/tokens"
	"cairn/backend/wire"
)

// plainRank is that of a word, in lower case, which is too common to be a first name.
const plainRank = 20_000

// namePartsOf returns the parts of the names being erased that an erasure leaves somewhere.
func (s *Service) namePartsOf(ctx context.Context, v *access.View, names []string, plan *vault.Plan) ([]wire.NamePart, error) {
	var parts []wire.NamePart
	whole := words.FinderOf(names...)
	for _, word := range partsOf(names) {
		part, alone := wire.NamePart{Name: word, SamePerson: true, Spared: wire.Spared{Items: []wire.ErasedItem{}}}, words.FinderOf(word)
		for _, block := range v.LiveBlocks() {
			ix, err := s.IndexOf(ctx, block.ID, nil)
			if err != nil {
				return nil, err
			}
			for _, item := range ix.Holding(index.Terms(word)) {
				if plan.Memories[item.ID] == "" && plan.Messages[item.ID] == "" {
					left := words.Cut(item.Text, words.Sentences(item.Text, whole.Find(item.Text)))
					countNamePart(&part, item, block.Name, left, alone.Find(left))
				}
			}
		}
		if part.Count > 0 {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

func partsOf(names []string) (parts []string) {
	among := func(list []string, word string) bool {
		return slices.ContainsFunc(list, func(known string) bool { return words.Fold(known) == words.Fold(word) })
	}
	for _, name := range names {
		for _, word := range strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == ',' }) {
			if checkPhrase(word) == nil && !isTitle(word) && !among(names, word) && !among(parts, word) {
				parts = append(parts, word)
			}
		}
	}
	return parts
}

func isTitle(word string) bool {
	return slices.Contains([]string{"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "aunt", "uncle"}, words.Fold(word))
}

func countNamePart(p *wire.NamePart, item *index.Item, block, text string, places []memory.Span) {
	if len(places) == 0 {
		return
	}
	if p.Count++; len(p.Items) < previewedItems {
		p.Items = append(p.Items, wire.ErasedItem{ID: item.ID, Kind: item.Kind(), Block: block, Text: recall.ExcerptFor(text, p.Name, previewTokens)})
	}
	for _, at := range places {
		p.SamePerson = p.SamePerson && standsAlone(text, at)
	}
}

// standsAlone reports whether a word is written as a name, with no other name beside it.
func standsAlone(text string, at memory.Span) bool {
	isName := func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return unicode.IsUpper(first) && len(word) > 1 && !isTitle(word) && !index.IsCommon(words.Fold(word))
	}
	if !isName(text[at.Start:at.End]) {
		return false
	}
	if rest, spaced := strings.CutPrefix(text[at.End:], " "); spaced && isName(firstWord(rest)) {
		return false
	}
	sentence := words.Sentences(text, []memory.Span{at})[0]
	before := strings.Fields(text[sentence.Start:at.Start])
	if len(before) == 0 || strings.HasSuffix(before[len(before)-1], ",") || !isName(before[len(before)-1]) {
		return true
	}
	// Any word has a capital at the start of a sentence.
	return len(before) == 1 && tokens.Rank(strings.ToLower(before[0])) < plainRank
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		return text[:end]
	}
	return text
}
