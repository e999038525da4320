package api

import (
	"encoding/json"
	"io"
	"net/http"

	"cairn/backend/bundle"
	"cairn/backend/memory"
	"cairn/backend/service"
)

// The routes by which a client exchanges the memories of a granted Block.
var (
	ExportBlock = route("exportBlock", get, "/memory-lines", (*svc).ExportBlock)
	ImportBlock = route("importBlock", post, "/memory-lines", (*svc).ImportBlock).repeatable()
)

// The owner's exports and imports are streams, so the service never opens a path that a caller names.
const (
	// ExportPath takes a service.ExportRequest, and answers with the file. Only a whole one is followed by ExportedTrailer.
	ExportPath      = "/v1/exports"
	ExportedTrailer = "Cairn-Exported"
	// ImportPath takes a bundle, with mode, into and dry_run in the query.
	ImportPath = "/v1/imports"
)

func export(svc *service.Service, w http.ResponseWriter, r *http.Request) error {
	var req service.ExportRequest
	decoder := json.NewDecoder(io.LimitReader(r.Body, memory.MaxQueryBytes))
	// A filter that was not understood would export more than was meant.
	if decoder.DisallowUnknownFields(); decoder.Decode(&req) != nil {
		return memory.Errorf(memory.Invalid, "The request is not the JSON expected.").WithHint("Send {} to export the whole vault.")
	}
	gathered, err := svc.Export(r.Context(), callerOf(r.Header), req)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Trailer", ExportedTrailer)
	if err := gathered.Write(w); err != nil {
		return err
	}
	summary, err := json.Marshal(gathered.Exported)
	w.Header().Set(ExportedTrailer, string(summary))
	return err
}

func importBundle(svc *service.Service, w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	opts := service.ImportOptions{Mode: service.ImportMode(query.Get("mode")), Into: query.Get("into"), DryRun: query.Has("dry_run")}
	done, err := svc.Import(r.Context(), callerOf(r.Header), opts, func() (*bundle.Contents, error) {
		data, err := bundle.ReadStream(r.Body)
		if err != nil {
			return nil, err
		}
		return bundle.Read(data, data.Size())
	})
	if err == nil {
		writeJSON(w, http.StatusOK, done)
	}
	return err
}
