package eval

import "fmt"

// A Score is how a subject did on one half of the set.
type Score struct {
	Half          Half `json:"half"`
	Pairs         int  `json:"pairs"`
	Conversations int  `json:"conversations"`

	// Errors are calls that failed or gave an unknown finding, of all calls.
	Errors Ratio `json:"errors"`
	// WronglyRetired are compatible pairs that would lose a statement, by supersession or by a merge.
	WronglyRetired    Ratio `json:"wrongly_retired"`
	CompatibleFlagged Ratio `json:"compatible_flagged"`
	// MisleadingFlagged are the pairs written to mislead that were flagged. They count among WronglyRetired too.
	MisleadingFlagged Ratio `json:"misleading_flagged"`
	// UpdatesCaught are real updates that were superseded or flagged.
	UpdatesCaught     Ratio `json:"updates_caught"`
	UpdatesSuperseded Ratio `json:"updates_superseded"`
	ParaphrasesMerged Ratio `json:"paraphrases_merged"`
	// Junk are memories that match no true statement, of all that were extracted.
	Junk       Ratio `json:"junk"`
	FactsFound Ratio `json:"facts_found"`

	Misses []Miss `json:"misses,omitempty"`
}

// A Ratio is a count out of a total. Its Rate runs from 0 to 1, and is 0 when the total is.
type Ratio struct {
	Count int     `json:"count"`
	Of    int     `json:"of"`
	Rate  float64 `json:"rate"`
}

func (r *Ratio) add(counts bool) {
	r.Of++
	if counts {
		r.Count++
	}
	r.Rate = float64(r.Count) / float64(r.Of)
}

// A MissKind is a way to be wrong.
type MissKind string

// The kinds of miss.
const (
	MissError       MissKind = "error"
	MissRetired     MissKind = "wrongly retired"
	MissFlagged     MissKind = "needlessly flagged"
	MissStale       MissKind = "update missed"
	MissOnlyFlagged MissKind = "update only flagged"
	MissUnmerged    MissKind = "paraphrase not merged"
	MissJunk        MissKind = "junk"
	MissNotFound    MissKind = "fact not found"
)

// A Miss is one wrong answer, for whoever tunes a curator.
type Miss struct {
	Kind MissKind `json:"kind"`
	// Case is the pair's two statements, or the conversation's name.
	Case string `json:"case"`
	Want string `json:"want"`
	Got  string `json:"got"`
}

func (m Miss) String() string {
	return fmt.Sprintf("%s: %s: want %s; got %s", m.Kind, m.Case, m.Want, m.Got)
}

func (s *Score) miss(kind MissKind, name, want, got string) {
	s.Misses = append(s.Misses, Miss{Kind: kind, Case: name, Want: want, Got: got})
}
