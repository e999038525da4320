package eval

// CalibrationPairs returns the tuning half's compatible pairs and a third of its updates, to set a model's thresholds by.
func CalibrationPairs() ([]TuningPair, error) {
	cases, err := load(Tuning)
	var pairs []TuningPair
	for i, p := range cases.pairs {
		if p.label == labelCompatible || p.label == labelUpdate && i < len(cases.pairs)/3 {
			pairs = append(pairs, TuningPair{p.earlier, p.later, p.label == labelUpdate, string(Tuning)})
		}
	}
	return pairs, err
}
