package history

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"cairn/backend/core/access"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Evidence is in units of one word that a Block has and the rest of the vault hardly does.
const (
	folderEvidence      = 8
	nameEvidence        = 2
	descriptionEvidence = 1.5
	// strongContrast is the log of how much commoner a word must be in a Block to count in full.
	strongContrast = 2
)

type candidate struct {
	block             *memory.Block
	index             *index.Index
	name, description []index.Term
}

// suggest fills in each entry's Suggestion. It goes by words alone, so it needs no model and no wait for vectors.
func (s *Service) suggest(ctx context.Context, c *access.Catalog, entries []wire.InboxEntry) error {
	var candidates []candidate
	for _, b := range c.OpenBlocks() {
		ix, err := s.IndexOf(ctx, b.ID, nil)
		if err != nil {
			return err
		}
		candidates = append(candidates, candidate{b, ix, index.Terms(b.Name), index.Terms(b.Description)})
	}
	// What fits nowhere is safest where the user keeps their own life, not in the project that happens to be active.
	fallback := cmp.Or(access.Named(c.OpenBlocks(), memory.FirstBlock), c.ActiveBlock())
	locate := c.Locator()
	for i := range entries {
		entry := &entries[i]
		at := c.WhereWas(&entry.Said, locate(entry.Folder))
		if c.KeepsOut(at) {
			entry.Suggestion = wire.Suggestion{Suggested: fallback.Name, Reason: "its project is kept out", Guess: true, KeptOut: true}
		} else if block := c.RuledBlock(at, entry.OnBranch); block != nil {
			entry.Suggestion = wire.Suggestion{Suggested: block.Name, Reason: "its project's rule"}
		} else if entry.Suggestion = bestCandidate(candidates, entry); entry.Suggested == "" {
			entry.Suggestion = wire.Suggestion{Suggested: fallback.Name, Reason: "nothing points to a Block", Guess: true}
		}
	}
	return ctx.Err()
}

func bestCandidate(candidates []candidate, entry *wire.InboxEntry) wire.Suggestion {
	terms, folder := index.Terms(entry.Telltale), index.Terms(folderWords(entry.Folder))
	holders, sizes := make([][]int, len(candidates)), make([]int, len(candidates))
	allHolders, allItems := make([]int, len(terms)), 0
	for i, c := range candidates {
		holders[i], sizes[i] = c.index.Holders(terms)
		allItems += sizes[i]
		for j, count := range holders[i] {
			allHolders[j] += count
		}
	}
	var best wire.Suggestion
	var most, next float64
	// What matches by chance grows with the root of a text's length.
	chance := math.Sqrt(float64(len(terms) + 4))
	for i, c := range candidates {
		if c.block.IsInbox() {
			continue
		}
		byFolder := folderEvidence * index.FractionFound(c.name, folder)
		byName := nameEvidence*index.FractionFound(slices.DeleteFunc(slices.Clone(c.name), isEverydayName), terms) +
			descriptionEvidence*index.FractionFound(c.description, terms)*float64(len(c.description))
		byContent := 0.0
		for j, count := range holders[i] {
			if count > 0 {
				inside := float64(count) / float64(sizes[i]+2)
				// Less the entry itself, and smoothed so that a small vault does not make every word look common.
				outside := (float64(max(allHolders[j]-count-1, 0)) + 0.1) / float64(allItems-sizes[i]+20)
				// Nor does a word tell much that a tenth of everything else has.
				byContent += min(1, max(0, math.Log(inside/outside)/strongContrast)) / (1 + 10*outside)
			}
		}
		byContent *= 4 / chance
		total := byFolder + byName + byContent
		if next = max(next, min(total, most)); total > most {
			most, best = total, wire.Suggestion{Suggested: c.block.Name, Reason: "its words are like those in the Block"}
			if byFolder >= max(byName, byContent) {
				best.Reason = "its folder is named like the Block"
			} else if byName >= byContent {
				best.Reason = "it mentions the Block's name or description"
			}
		}
	}
	// Chance gives every Block something, so only a clear lead counts.
	if most-next < chance/2 {
		return wire.Suggestion{}
	}
	return best
}

// folderWords returns the last two names in a path, from whichever system.
func folderWords(folder string) string {
	names := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' })
	return strings.Join(names[max(0, len(names)-2):], " ")
}

var everydayNames = []string{"work", "job", "home", "life", "person", "project", "side", "note", "general", "code", "test"}

// isEverydayName keeps "does this cure work?" out of the Block named work.
func isEverydayName(term index.Term) bool { return slices.Contains(everydayNames, term.Stem) }
