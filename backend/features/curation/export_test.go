package curation

func (s *Service) Pace(kind string) float64 { return s.pace[kind] }
