package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"cairn/backend/api"
	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Ingested is the outcome of Ingest.
type Ingested struct {
	Tally  wire.Tally
	Report ingest.Report
}

// Ingest reads the inputs in this process and streams what it finds to the service. If ctx ends,
// what was read so far is stored and counted, and the error is ctx's.
func (c *Client) Ingest(ctx context.Context, inputs []string, opts wire.IngestOptions, reading ingest.Options) (Ingested, error) {
	var done Ingested
	body, stream := io.Pipe()
	answered := make(chan error, 1)
	go func() {
		err := c.send(context.WithoutCancel(ctx), http.MethodPost, api.IngestPath, body, &done.Tally)
		_ = body.Close()
		answered <- c.repeatable(err)
	}()
	sink := streamSink{json.NewEncoder(stream)}
	sink.lines.SetEscapeHTML(false)
	readErr := sink.lines.Encode(opts)
	if readErr == nil {
		done.Report, readErr = ingest.Run(ctx, inputs, sink, reading)
	}
	_ = stream.Close()
	// The service's refusal is also why a write to the stream fails.
	if err := <-answered; err != nil {
		return done, err
	}
	return done, readErr
}

type streamSink struct{ lines *json.Encoder }

func (s streamSink) Put(_ context.Context, batch memory.Batch) error { return s.lines.Encode(batch) }
