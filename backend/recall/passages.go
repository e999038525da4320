package recall

import (
	"slices"
	"strings"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// twoPassageTokens is the room from which an excerpt shows a second passage.
const twoPassageTokens = 240

// excerpt returns as much of the item as fits: all of it, or else from the passages that matched.
func (h *Hit) excerpt(terms []index.Term, tokens int) string {
	text := h.Item.Text
	if h.Passage.End-h.Passage.Start == len(text) || h.Passage.End == 0 ||
		len(text) <= tokens*bytesPerToken && Tokens(oneLine(text)) <= tokens {
		return Excerpt(text, terms, tokens)
	}
	if len(h.others) == 0 || tokens < twoPassageTokens {
		return excerptOf(&h.Match, terms, tokens)
	}
	missing := slices.DeleteFunc(slices.Clone(terms), func(term index.Term) bool { return holds(&h.Match, term) })
	second := h.complement(missing)
	if len(missing) == 0 {
		missing = terms
	}
	best, other := excerptOf(&h.Match, terms, tokens/2), excerptOf(second, missing, tokens/2)
	if second.Passage.Start < h.Passage.Start {
		best, other = other, best
	}
	return strings.TrimSuffix(best, cutMark) + other
}

// complement returns the other passage that adds most: a long text names its subject in one place, and the detail in another.
func (h *Hit) complement(missing []index.Term) (best *index.Match) {
	var most float32
	for i := range h.others {
		other := &h.others[i]
		worth := other.Meaning + other.Words/4
		for _, term := range missing {
			worth += oneIf(holds(other, term))
		}
		if best == nil || worth > most {
			best, most = other, worth
		}
	}
	return best
}

func holds(m *index.Match, term index.Term) bool {
	return strings.Contains(memory.LowerASCII(m.Text()), needleFor(term))
}

func excerptOf(m *index.Match, terms []index.Term, tokens int) string {
	passage := strings.TrimSpace(m.Text())
	if m.Passage.Start > 0 {
		passage = cutMark + " " + passage
	}
	if m.Passage.End < len(m.Item.Text) {
		passage += " " + cutMark
	}
	return Excerpt(passage, terms, tokens)
}
