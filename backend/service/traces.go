package service

import (
	"context"

	"cairn/backend/tracing"
)

var tracesSetting = &setting{
	"traces-url", "", "An OpenTelemetry collector (OTLP/HTTP) for the timings of calls, without their text. Empty sends nothing",
	tracing.ParseCollector,
}

// Span traces a piece of work, if the user has named a collector.
func (s *Service) Span(ctx context.Context, name string) (context.Context, func(error)) {
	return s.tracer.Start(ctx, name)
}

func (s *Service) sendTraces(collector string) {
	if err := s.tracer.SendTo(collector); err != nil {
		s.opts.Log.Warn("cannot send traces", "error", err)
	}
}
