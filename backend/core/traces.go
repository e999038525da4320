package core

import "context"

// Span traces a piece of work, if the user has named a collector.
func (s *Store) Span(ctx context.Context, name string) (context.Context, func(error)) {
	return s.tracer.Start(ctx, name)
}

func (s *Store) sendTraces(collector string) {
	if err := s.tracer.SendTo(collector); err != nil {
		s.Log.Warn("cannot send traces", "error", err)
	}
}
