package erase

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/core/internal/vault"
	"cairn/backend/index"
	"cairn/backend/memory"
	words "cairn/backend/phrase"
	"cairn/backend/recall"
	"cairn/backend/recall/tokens"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const maxErasedNames = 64

// aim finds what a request names, in deleted and archived Blocks too. It is for the owner.
func aim(r *core.FullReader, req wire.EraseRequest) (vault.Target, error) {
	target := vault.Target{Kind: req.Kind, InsideWords: req.InsideWords}
	ref := strings.TrimSpace(req.Target)
	err := wire.OneOf("kind of erasure", req.Kind, memory.OfMemory, memory.OfMessage,
		memory.OfConversation, memory.OfSource, memory.OfBlock, memory.OfPerson, memory.OfPhrase)
	switch {
	case err != nil:
	case ref == "":
		err = memory.Errorf(memory.Invalid, "Nothing to erase was named.").WithHint("Say which %s.", req.Kind)
	case req.Kind == memory.OfPerson || req.Kind == memory.OfPhrase:
		err = aimAtWords(r, &target, append([]string{ref}, req.Aliases...))
	case len(req.Aliases) > 0 || req.InsideWords:
		err = memory.Errorf(memory.Invalid, "Only a person or a phrase has aliases, or is found inside words.").WithHint("Leave those out.")
	case req.Kind == memory.OfConversation:
		target.Conversations, err = conversationNamed(r, ref)
	case req.Kind == memory.OfSource:
		target.Ingests, err = runsOfSource(r, ref)
	case req.Kind == memory.OfBlock:
		if b := access.Named(slices.Concat(r.LiveBlocks(), r.DeletedBlocks()), ref); b != nil {
			target.Blocks = []memory.ID{b.ID}
		} else {
			err = r.NoSuchBlock(ref)
		}
	default:
		err = aimAtRecord(r, &target, ref)
	}
	return target, err
}

func aimAtRecord(r *core.FullReader, target *vault.Target, ref string) error {
	found, err := r.LookUp(wire.CleanRef(ref))
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return memory.Errorf(memory.NotFound, "No memory or message has that id.").
			WithHint("`cairn list --all` and `cairn messages` give ids, and `cairn erasures` shows what is erased already.")
	case len(found) > 1:
		return wire.ErrAmbiguous([]string{string(found[0].ID()), string(found[1].ID())})
	case found[0].Memory != nil:
		target.Kind, target.Memories = memory.OfMemory, map[memory.ID]memory.ID{found[0].ID(): found[0].Block()}
	default:
		target.Kind, target.Messages = memory.OfMessage, []memory.ID{found[0].ID()}
	}
	return nil
}

func conversationNamed(r *core.FullReader, ref string) ([]memory.ID, error) {
	found, err := r.FindConversations(ref)
	var ids []string
	for _, c := range found {
		ids = append(ids, string(c.ID))
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, memory.Errorf(memory.NotFound, "No conversation has that id.").WithHint("`cairn conversations` lists them.")
	case len(found) > 1:
		return nil, wire.ErrAmbiguous(ids)
	default:
		return []memory.ID{found[0].ID}, nil
	}
}

// runsOfSource returns the ingest with this id, or all of those that read a tool's history or that path.
func runsOfSource(r *core.FullReader, ref string) (ids []memory.ID, err error) {
	runs, err := r.Ingests()
	labels := []string{ref, settings.FollowLabel(ref), "hook of " + ref, "saved by " + string(memory.ClientActor(memory.NameKey(ref)))}
	outside := func(path string) bool {
		rest, err := filepath.Rel(ref, path)
		return err != nil || !filepath.IsAbs(ref) || !filepath.IsLocal(rest)
	}
	for _, run := range runs {
		if string(run.ID) == wire.CleanRef(ref) || run.ID.Short() == wire.CleanRef(ref) || slices.Contains(labels, run.Label) ||
			!slices.ContainsFunc(strings.Split(run.Label, ", "), outside) {
			ids = append(ids, run.ID)
		}
	}
	if err == nil && len(ids) == 0 {
		err = memory.Errorf(memory.NotFound, "No ingest has that id, name or path.").
			WithHint("`cairn ingests` lists them. For one file of several that were ingested together, erase its conversation.")
	}
	return ids, err
}

// aimAtWords takes the names that were given and, for a person, all that the Blocks' entities of those names go by.
func aimAtWords(r *core.FullReader, target *vault.Target, given []string) error {
	if err := wire.InRange("number of aliases", len(given)-1, 0, maxErasedNames); err != nil {
		return err
	}
	folded := map[string]bool{}
	for _, name := range given {
		if err := checkPhrase(name); err != nil {
			return err
		}
		folded[words.Fold(name)] = true
	}
	for i := 0; i < len(r.Blocks) && target.Kind == memory.OfPerson; i++ {
		entities, err := r.Entities(r.Blocks[i].ID)
		if err != nil {
			return err
		}
		for _, e := range entities {
			names := append([]string{e.Name}, e.Aliases...)
			if slices.ContainsFunc(names, func(name string) bool { return folded[words.Fold(name)] }) {
				target.Entities, given = append(target.Entities, e.ID), append(given, names...)
			}
		}
	}
	seen := map[string]bool{}
	for _, name := range given {
		if key := memory.NameKey(name); !seen[key] && checkPhrase(name) == nil {
			seen[key], target.Phrases = true, append(target.Phrases, strings.TrimSpace(name))
		}
	}
	return nil
}

func checkPhrase(text string) error {
	if len(text) > memory.MaxLabelBytes {
		return wire.TooLarge("A name or phrase", len(text), memory.MaxLabelBytes).WithHint("Give a part of it that stands nowhere else.")
	}
	folded := words.Fold(text)
	if first, _ := utf8.DecodeRuneInString(folded); utf8.RuneCountInString(folded) < 2 && !unicode.Is(unicode.Han, first) {
		return memory.Errorf(memory.Invalid, "That is too short to erase by.").WithHint("Give at least two letters or digits.")
	}
	return nil
}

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
		p.Items = append(p.Items,
			wire.ErasedItem{ID: item.ID, Kind: item.Kind(), Block: block, Text: recall.ExcerptFor(text, p.Name, previewTokens)})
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
