package server

import (
	"encoding/json"
	"io"
	"net/http"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/bundle"
	"cairn/backend/features/transfer"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func export(a *app.App, w http.ResponseWriter, r *http.Request) error {
	var req wire.ExportRequest
	decoder := json.NewDecoder(io.LimitReader(r.Body, memory.MaxQueryBytes))
	// A filter that was not understood would export more than was meant.
	if decoder.DisallowUnknownFields(); decoder.Decode(&req) != nil {
		return memory.Errorf(memory.Invalid, "The request is not the JSON expected.").WithHint("Send {} to export the whole vault.")
	}
	gathered, err := app.Feature[*transfer.Service](a).Export(r.Context(), api.CallerOf(r.Header), req)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Trailer", api.ExportedTrailer)
	if err := gathered.Write(w); err != nil {
		return err
	}
	summary, err := json.Marshal(gathered.Exported)
	w.Header().Set(api.ExportedTrailer, string(summary))
	return err
}

func importBundle(a *app.App, w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	opts := wire.ImportOptions{Mode: wire.ImportMode(query.Get("mode")), Into: query.Get("into"), DryRun: query.Has("dry_run")}
	done, err := app.Feature[*transfer.Service](a).Import(r.Context(), api.CallerOf(r.Header), opts, func() (*bundle.Contents, error) {
		data, err := bundle.ReadStream(r.Body)
		if err != nil {
			return nil, err
		}
		return bundle.Read(data, data.Size())
	})
	if err == nil {
		api.WriteJSON(w, http.StatusOK, done)
	}
	return err
}
