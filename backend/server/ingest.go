package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"golang.org/x/sync/errgroup"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/features/history"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// ingest takes JSON Lines: the run's options, then one batch a line. It answers with the tally. The
// files are read by the caller, so that one which is hostile or huge cannot harm the vault's owner.
func ingest(s *app.App, w http.ResponseWriter, r *http.Request) error {
	lines := bufio.NewScanner(r.Body)
	lines.Buffer(nil, memory.MaxRequestBytes)
	var opts wire.IngestOptions
	if err := nextLine(lines, &opts); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	run, err := app.Feature[*history.Service](s).BeginIngest(r.Context(), api.CallerOf(r.Header), opts)
	if err != nil {
		return err
	}
	ctx := r.Context()
	if opts.Automatic {
		ctx = core.Unprompted(ctx)
	}
	err = storeBatches(ctx, lines, run)
	if tally := run.End(); err == nil {
		api.WriteJSON(w, http.StatusOK, tally)
	}
	return err
}

// storeBatches decodes each batch while the one before it is being stored.
func storeBatches(ctx context.Context, lines *bufio.Scanner, run *history.Ingestion) error {
	batches := make(chan memory.Batch)
	storing, failed := errgroup.WithContext(ctx)
	storing.Go(func() error {
		for batch := range batches {
			if err := run.Put(ctx, batch); err != nil {
				return err
			}
		}
		return nil
	})
	var readErr error
	for readErr == nil {
		var batch memory.Batch
		if readErr = nextLine(lines, &batch); readErr == nil {
			select {
			case batches <- batch:
			case <-failed.Done():
				readErr = failed.Err()
			}
		}
	}
	close(batches)
	if err := storing.Wait(); err != nil || errors.Is(readErr, io.EOF) {
		return err
	}
	return readErr
}

func nextLine(lines *bufio.Scanner, into any) error {
	switch more := lines.Scan(); {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return api.ErrRequestTooLarge()
	case lines.Err() != nil:
		return memory.Errorf(memory.Invalid, "The request was cut short.").WithHint("Ingest again: what was stored is not stored twice.")
	case !more:
		return io.EOF
	case memory.CheckValues(lines.Bytes()) != nil:
		return memory.ErrTooManyValues
	case json.Unmarshal(lines.Bytes(), into) != nil:
		return memory.Errorf(memory.Invalid, "A line of the request is not the JSON expected.").
			WithHint("Send the options, then one batch a line.")
	}
	return nil
}
