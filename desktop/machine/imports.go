package machine

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"cairn/backend/memory"
)

const (
	// abandonAfter ends an import whose page has stopped asking about it.
	abandonAfter = 5 * time.Minute
	// endWait is below the time-outs of web views and proxies.
	endWait = 20 * time.Second
)

// An importRun is one `cairn ingest` or `cairn import`. A file that the page holds reaches it in pieces through a pipe,
// since a web view cannot stream a request and plain text must not touch the disk.
type importRun struct {
	input     io.WriteCloser
	stop      context.CancelFunc
	abandoned *time.Timer

	ended  chan struct{}
	result json.RawMessage
	err    error
}

// imports holds each importRun by its id.
type imports struct{ sync.Map }

// importState has a Result, which is the JSON of the command, once the import is done.
type importState struct {
	ID     string          `json:"id"`
	Result json.RawMessage `json:"result,omitempty"`
}

// An importRequest names the file whose content will follow, or gives the path of a file or folder.
type importRequest struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Block string `json:"block"`

	Bundle *bundleOptions `json:"bundle"`
}

func (req importRequest) arguments() ([]string, error) {
	args := []string{"ingest"}
	if req.Block != "" {
		args = append(args, "--block="+req.Block)
	}
	switch {
	case req.Bundle != nil && (req.Path == "" || filepath.IsAbs(req.Path)):
		return req.Bundle.arguments(req.Path), nil
	case req.Path == "" && req.Name != "":
		return append(args, "--name="+req.Name, "-"), nil
	case filepath.IsAbs(req.Path):
		return append(args, "--", req.Path), nil
	}
	return nil, memory.Errorf(memory.Invalid, "No file was named.").WithHint("Give a file's name and then its content, or its full path.")
}

func (m *machine) beginImport(r *http.Request) (any, error) {
	var req importRequest
	if err := decode(r, &req); err != nil {
		return nil, err
	}
	args, err := req.arguments()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(r.Context()))
	run := &importRun{stop: stop, ended: make(chan struct{})}
	c, err := m.command(ctx, args...)
	if err == nil && req.Bundle != nil {
		c.withSecret(req.Bundle.Secret)
	}
	if err == nil {
		run.input, err = c.StdinPipe()
	}
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		stop()
		return nil, err
	}
	id := rand.Text()
	run.abandoned = time.AfterFunc(abandonAfter, func() { m.imports.drop(id) })
	m.imports.Store(id, run)
	go func() {
		defer close(run.ended)
		run.result, run.err = c.outcome(c.Wait())
	}()
	return importState{ID: id}, nil
}

// drop kills the command, because closing its input would pass off half a file as the whole. What it has stored stays.
func (all *imports) drop(id string) {
	if run, ok := all.LoadAndDelete(id); ok {
		run.(*importRun).stop()
		<-run.(*importRun).ended
	}
}

// attend keeps an import from counting as abandoned while use runs.
func (all *imports) attend(r *http.Request, use func(id string, run *importRun) (any, error)) (any, error) {
	id := r.PathValue("id")
	found, ok := all.Load(id)
	if !ok {
		return nil, memory.Errorf(memory.NotFound, "That import has ended.").WithHint("Add the file again: nothing is stored twice.")
	}
	run := found.(*importRun)
	run.abandoned.Stop()
	defer run.abandoned.Reset(abandonAfter)
	return use(id, run)
}

// feedImport returns once the piece has been read, which is what paces the page's progress bar.
func (m *machine) feedImport(r *http.Request) (any, error) {
	return m.imports.attend(r, func(id string, run *importRun) (any, error) {
		if _, err := io.Copy(run.input, r.Body); err != nil {
			// It has stopped reading, and its outcome says why.
			return m.awaitImport(r, id, run)
		}
		return importState{ID: id}, nil
	})
}

// endImport says that there is no more content. It is asked again until it gives a result.
func (m *machine) endImport(r *http.Request) (any, error) {
	return m.imports.attend(r, func(id string, run *importRun) (any, error) {
		_ = run.input.Close() // closed already, from the second time on
		return m.awaitImport(r, id, run)
	})
}

func (m *machine) awaitImport(r *http.Request, id string, run *importRun) (any, error) {
	select {
	case <-run.ended:
		m.imports.drop(id)
		return importState{id, run.result}, run.err
	case <-r.Context().Done():
	case <-time.After(endWait):
	}
	return importState{ID: id}, nil
}

func (m *machine) stopImport(r *http.Request) (any, error) {
	m.imports.drop(r.PathValue("id"))
	return importState{ID: r.PathValue("id")}, nil
}
