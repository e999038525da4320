// Package tracing sends OpenTelemetry traces to a collector that the user names. A span has a name, times
// and an outcome, and never any text.
package tracing

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"cairn/backend/memory"
	"cairn/backend/version"
)

// flushWait bounds what a collector that is down can add to a stop.
const flushWait = 2 * time.Second

// A Tracer does nothing until it is given a collector. Its zero value is ready.
type Tracer struct {
	provider atomic.Pointer[sdk.TracerProvider]
}

// ParseCollector returns the URL that a collector's address stands for, or "" for none.
func ParseCollector(address string) (string, error) {
	if address == "" {
		return "", nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" ||
		parsed.User != nil || len(address) > memory.MaxLabelBytes {
		return "", memory.Errorf(memory.Invalid, "That is not the address of an OTLP/HTTP collector.").
			WithHint("Give one such as http://localhost:4318, or an empty value to send no traces.")
	}
	if strings.Trim(parsed.Path, "/") == "" {
		parsed.Path = "/v1/traces"
	}
	return parsed.String(), nil
}

// SendTo sends later spans to the collector at a URL from ParseCollector, or nowhere for "".
func (t *Tracer) SendTo(collector string) error {
	ctx, cancel := context.WithTimeout(context.Background(), flushWait)
	defer cancel()
	var next *sdk.TracerProvider
	if collector != "" {
		exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(collector), otlptracehttp.WithRetry(otlptracehttp.RetryConfig{}))
		if err != nil {
			return err
		}
		next = sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(resource.NewSchemaless(
			attribute.String("service.name", "cairn"), attribute.String("service.version", version.Current().Number))))
	}
	if previous := t.provider.Swap(next); previous != nil {
		_ = previous.Shutdown(ctx) // spans that cannot be delivered are dropped
	}
	return nil
}

// Start begins a span. The function that it returns ends it, with the code of the error if there was one.
func (t *Tracer) Start(ctx context.Context, name string) (context.Context, func(error)) {
	provider := t.provider.Load()
	if provider == nil {
		return ctx, func(error) {}
	}
	ctx, span := provider.Tracer("cairn").Start(ctx, name)
	return ctx, func(err error) {
		if err != nil {
			span.SetStatus(codes.Error, string(memory.CodeOf(err)))
		}
		span.End()
	}
}

// Continue makes later spans part of the trace that a request's traceparent header names, if it has one.
func Continue(ctx context.Context, header http.Header) context.Context {
	return propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier{"Traceparent": header["Traceparent"]})
}
