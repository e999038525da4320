package service

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// Evidence is in units of one word that a Block has and the rest of the vault hardly does.
const (
	folderEvidence      = 8
	nameEvidence        = 2
	descriptionEvidence = 1.5
	enoughEvidence      = 1
	// strongContrast is the log of how much commoner a word must be in a Block to count in full.
	strongContrast = 2
)

// A Suggestion is the Block that an inbox entry seems to belong in.
type Suggestion struct {
	Suggested string `json:"suggested"`
	Reason    string `json:"reason"`
	// Guess says that nothing pointed to any Block.
	Guess bool `json:"guess"`
	// KeptOut says that a rule keeps its project out of Cairn. It moves only if it is named.
	KeptOut bool `json:"kept_out,omitempty"`
}

type candidate struct {
	block             *memory.Block
	index             *index.Index
	name, description []index.Term
}

// suggest fills in each entry's Suggestion. It goes by words alone, so it needs no model and no wait for vectors.
func (s *Service) suggest(ctx context.Context, c *catalog, entries []InboxEntry) error {
	var candidates []candidate
	for _, b := range c.openBlocks() {
		ix, err := s.indexOf(ctx, b.ID, nil)
		if err != nil {
			return err
		}
		candidates = append(candidates, candidate{b, ix, index.Terms(b.Name), index.Terms(b.Description)})
	}
	// What fits nowhere is safest where the user keeps their own life, not in the project that happens to be active.
	fallback := cmp.Or(named(c.openBlocks(), memory.FirstBlock), c.activeBlock())
	locate := c.locator()
	for i := range entries {
		entry := &entries[i]
		at := c.whereWas(&entry.said, locate(entry.Folder))
		if c.keepsOut(at) {
			entry.Suggestion = Suggestion{Suggested: fallback.Name, Reason: "its project is kept out", Guess: true, KeptOut: true}
		} else if block := c.ruledBlock(at, entry.onBranch); block != nil {
			entry.Suggestion = Suggestion{Suggested: block.Name, Reason: "its project's rule"}
		} else if entry.Suggestion = bestCandidate(candidates, entry); entry.Suggested == "" {
			entry.Suggestion = Suggestion{Suggested: fallback.Name, Reason: "nothing points to a Block", Guess: true}
		}
	}
	return ctx.Err()
}

func bestCandidate(candidates []candidate, entry *InboxEntry) Suggestion {
	terms, folder := index.Terms(entry.telltale), index.Terms(folderWords(entry.Folder))
	holders, sizes := make([][]int, len(candidates)), make([]int, len(candidates))
	allHolders, allItems := make([]int, len(terms)), 0
	for i, c := range candidates {
		holders[i], sizes[i] = c.index.Holders(terms)
		allItems += sizes[i]
		for j, count := range holders[i] {
			allHolders[j] += count
		}
	}
	var best Suggestion
	most := enoughEvidence - 1e-9
	for i, c := range candidates {
		if c.block.IsInbox() {
			continue
		}
		byFolder := folderEvidence * fractionFound(c.name, folder)
		byName := nameEvidence*fractionFound(slices.DeleteFunc(slices.Clone(c.name), isEverydayName), terms) + descriptionEvidence*fractionFound(c.description, terms)*float64(len(c.description))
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
		byContent *= 4 / math.Sqrt(float64(len(terms)+4))
		if total := byFolder + byName + byContent; total > most {
			most, best = total, Suggestion{Suggested: c.block.Name, Reason: "its words are like those in the Block"}
			if byFolder >= max(byName, byContent) {
				best.Reason = "its folder is named like the Block"
			} else if byName >= byContent {
				best.Reason = "it mentions the Block's name or description"
			}
		}
	}
	return best
}

// isEverydayName keeps "does this cure work?" out of the Block named work.
func isEverydayName(term index.Term) bool {
	return slices.Contains([]string{"work", "job", "home", "life", "person", "project", "side", "note", "general", "code", "test"}, term.Stem)
}

// fractionFound returns how much of wanted is in found, from 0 to 1.
func fractionFound(wanted, found []index.Term) float64 {
	matched := 0
	for _, term := range wanted {
		if slices.ContainsFunc(found, func(t index.Term) bool { return t.Stem == term.Stem }) {
			matched++
		}
	}
	return float64(matched) / float64(max(1, len(wanted)))
}
