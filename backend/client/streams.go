package client

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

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

// Export returns a whole export, in RAM, so that its caller has no half of one to clear away.
func (c *Client) Export(ctx context.Context, req wire.ExportRequest) (file []byte, done wire.Exported, err error) {
	body, err := json.Marshal(req)
	if err != nil {
		return nil, done, memory.Errorf(memory.Invalid, "The request cannot be sent: %w.", err).WithHint("Check its dates.")
	}
	err = c.exchange(ctx, http.MethodPost, api.ExportPath, bytes.NewReader(body), func(response *http.Response) (err error) {
		if response.StatusCode != http.StatusOK {
			return decode(response, nil)
		}
		if file, err = io.ReadAll(response.Body); err != nil {
			return err
		}
		return json.Unmarshal([]byte(response.Trailer.Get(api.ExportedTrailer)), &done)
	})
	return file, done, c.repeatable(err)
}

// Import sends a bundle that is not, or no longer, encrypted.
func (c *Client) Import(ctx context.Context, zip io.Reader, opts wire.ImportOptions) (done wire.Imported, err error) {
	query := url.Values{"mode": {string(opts.Mode)}, "into": {opts.Into}}
	if opts.DryRun {
		query.Set("dry_run", "true")
	}
	err = c.send(ctx, http.MethodPost, api.ImportPath+"?"+query.Encode(), zip, &done)
	return done, err
}
