// Package tokens counts tokens as OpenAI's o200k_base encoding does. It cannot encode or decode,
// and so needs only a hash of each token: a megabyte that is used where it lies, with nothing to load.
package tokens

import (
	"slices"
	"unicode/utf8"
)

// maxPiece bounds the merging, which is quadratic. A longer run of letters is counted in parts.
const maxPiece = 255

// Count returns the number of tokens in text.
func Count(text string) (count int) {
	for text != "" {
		head := text
		if len(head) > maxPiece {
			end := maxPiece
			for end > maxPiece-utf8.UTFMax && !utf8.RuneStart(text[end]) {
				end--
			}
			head = text[:end]
		}
		n := pieceLength(head)
		if n == 1 || rankOf(text[:n]) != noRank {
			count++
		} else {
			count += merged(text[:n])
		}
		text = text[n:]
	}
	return count
}

// merged starts from a piece's bytes, and joins the neighbours that make the commonest token until none do.
func merged(piece string) int {
	// Part i starts at starts[i], and joined to the next has ranks[i].
	var startsRoom [maxPiece + 1]uint8
	var ranksRoom [maxPiece]uint32
	starts, ranks := startsRoom[:len(piece)+1], ranksRoom[:len(piece)-1]
	for i := range starts {
		starts[i] = uint8(i)
	}
	for i := range ranks {
		ranks[i] = rankOf(piece[i : i+2])
	}
	for len(ranks) > 0 {
		best := slices.Min(ranks)
		if best == noRank {
			break
		}
		at := slices.Index(ranks, best)
		starts, ranks = slices.Delete(starts, at+1, at+2), slices.Delete(ranks, at, at+1)
		for i := max(at-1, 0); i <= at && i < len(ranks); i++ {
			ranks[i] = rankOf(piece[starts[i]:starts[i+2]])
		}
	}
	return len(starts) - 1
}

// Rank says how uncommon a word is in text at large: about 300 for "the", and Unranked for what is no token of its own.
func Rank(word string) int { return int(min(rankOf(" "+word), Unranked)) }

// Unranked is above the rank of every token.
const Unranked = 200_000
