package hooks

func (s *Service) Runners() int { return len(s.running) }
