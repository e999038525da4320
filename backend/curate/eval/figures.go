package eval

// A Figure is one rate beside its target. Both run from 0 to 1.
type Figure struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Target float64 `json:"target"`
	// AtLeast says that the target is a floor. Otherwise it is a ceiling.
	AtLeast bool `json:"at_least"`
	Met     bool `json:"met"`
	Count   int  `json:"count"`
	Of      int  `json:"of"`
}

// HasTarget is false for a figure that is only reported. Its floor is zero, so it is always met.
func (f Figure) HasTarget() bool { return !f.AtLeast || f.Target > 0 }

// Figures returns the score beside its targets. A capable model must find more than the rules, which may retire nothing.
func (s Score) Figures(capableModel bool) []Figure {
	caught, unaided, retired, found := 0.7, 0.0, 0.0, 0.7
	if capableModel {
		caught, unaided, retired, found = 0.9, 0.6, 0.01, 0.8
	}
	return []Figure{
		s.Errors.atMost("Calls that returned an error", 0),
		s.WronglyRetired.atMost("True facts wrongly retired", retired),
		s.UpdatesCaught.atLeast("Real updates superseded or flagged", caught),
		s.UpdatesSuperseded.atLeast("Real updates superseded unaided", unaided),
		s.CompatibleFlagged.atMost("Compatible pairs flagged", 0.1),
		s.ParaphrasesMerged.atLeast("Paraphrases merged", 0),
		s.Junk.atMost("Junk among extracted memories", 0.1),
		s.FactsFound.atLeast("Durable facts found", found),
	}
}

func (r Ratio) atMost(name string, target float64) Figure {
	return Figure{Name: name, Value: r.Rate, Target: target, Met: r.Rate <= target, Count: r.Count, Of: r.Of}
}

func (r Ratio) atLeast(name string, target float64) Figure {
	f := r.atMost(name, target)
	f.AtLeast, f.Met = true, r.Rate >= target
	return f
}
