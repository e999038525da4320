package client

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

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
