package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"cairn/backend/memory"
	"cairn/models"
)

const defaultEndpoint = "https://huggingface.co"

// stallTimeout is how long a server may send nothing, from the dial onward. Tests shorten it.
var stallTimeout = 20 * time.Second

// longestDownloadPause is Hugging Face's window for counting requests, with a little to spare.
const longestDownloadPause = 6 * time.Minute

var errStalled = errors.New("the server stopped answering")

// A busyError is a server's request to come back later.
type busyError struct{ pause time.Duration }

func (e busyError) Error() string {
	return fmt.Sprintf("the server is busy, and asks to wait %s", e.pause.Round(time.Second))
}

// A download fetches one pinned file, going on from whatever is already at path.
type download struct {
	url  string
	want models.File
	path string
	// command is what the user runs to try again.
	command string
	report  func(done int64)
}

func newDownload(m models.Model, file models.File, path string, report func(done int64)) download {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint), "/")
	address := strings.Join([]string{endpoint, m.Repo, "resolve", m.Revision, file.Name}, "/")
	return download{url: address, want: file, path: path, command: m.PullCommand(), report: report}
}

func (d download) run(ctx context.Context) error {
	// What an earlier run left may be the damaged part, so that case earns one more try from the start.
	for resumed := sizeOf(d.path) > 0; ; resumed = false {
		if err := d.complete(ctx); err != nil {
			return err
		}
		if matches(d.path, d.want) {
			d.report(d.want.Size)
			return nil
		}
		if err := os.Remove(d.path); err != nil {
			return folderError(err)
		}
		if !resumed {
			return memory.Errorf(memory.Damaged, "The downloaded %s is not the file that its publisher released.", d.want.Name).
				WithHint("Run `%s` again. If this recurs, check your proxy and HF_ENDPOINT.", d.command)
		}
	}
}

// complete asks again for as long as each request gets further, so a poor line gets there and a dead one fails at once.
func (d download) complete(ctx context.Context) error {
	for have := max(0, sizeOf(d.path)); have < d.want.Size; {
		err := d.requestPatiently(ctx, have)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, local := errors.AsType[*fs.PathError](err); local {
			return folderError(err)
		}
		now := sizeOf(d.path)
		if now <= have {
			return memory.Errorf(memory.Unavailable, "Cairn cannot download %s: %w.", d.want.Name, cmp.Or(err, io.ErrUnexpectedEOF)).
				WithHint("Check your network, or set HF_ENDPOINT to a mirror of Hugging Face; then run `%s`.", d.command)
		}
		have = now
	}
	return nil
}

func (d download) requestPatiently(ctx context.Context, from int64) error {
	for pauses := 0; ; pauses++ {
		err := d.request(ctx, from)
		busy, asked := errors.AsType[busyError](err)
		if !asked || pauses == maxPauses || busy.pause > longestDownloadPause || sleep(ctx, busy.pause) != nil {
			return err
		}
	}
}

func (d download) request(ctx context.Context, from int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer watchdog.Stop()

	response, err := d.get(ctx, from)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if pause, asked := pauseAsked(response.StatusCode, response.Header); asked {
		return busyError{pause}
	}
	if from, err = startOf(response, from); err != nil {
		return err
	}
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	out := &meter{ctx: ctx, to: io.NewOffsetWriter(file, from), done: from, report: func(done int64) {
		d.report(done)
		watchdog.Reset(stallTimeout)
	}}
	_, err = io.Copy(out, io.LimitReader(response.Body, d.want.Size-from))
	return cmp.Or(file.Close(), context.Cause(ctx), err)
}

func (d download) get(ctx context.Context, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url, nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Close = true // the service should keep no idle connection
	request.Header.Set("User-Agent", "cairn")
	request.Header.Set("Accept-Encoding", "identity")
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	return response, withoutURL(err)
}

// withoutURL drops the address from err: a mirror's may hold a password, and a redirect's a signature.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// startOf returns where in the file the response's body begins.
func startOf(response *http.Response, asked int64) (int64, error) {
	switch response.StatusCode {
	case http.StatusOK: // the whole file, also from a server that ignores Range
		return 0, nil
	case http.StatusPartialContent:
		var start int64
		_, err := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-", &start)
		if err != nil || start < 0 || start > asked {
			return 0, errors.New("the server sent the wrong part of the file")
		}
		return start, nil
	}
	return 0, fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
}
