package index

import "slices"

// FractionFound returns how much of wanted is in found, from 0 to 1.
func FractionFound(wanted, found []Term) float64 {
	matched := 0
	for _, term := range wanted {
		if slices.ContainsFunc(found, func(t Term) bool { return t.Stem == term.Stem }) {
			matched++
		}
	}
	return float64(matched) / float64(max(1, len(wanted)))
}
