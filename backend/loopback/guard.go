package loopback

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/semaphore"

	"cairn/backend/api"
	"cairn/backend/mcp"
	"cairn/backend/memory"
)

// maxBodyBytes bounds one request, and maxHeldBytes all those that a port is answering. More wait their turn.
const (
	maxBodyBytes = mcp.MaxMessageBytes
	maxHeldBytes = 4 * maxBodyBytes
)

// guard keeps web pages out. A page can make the user's browser call loopback, and can have its own name resolve to it.
func guard(number int, next http.Handler) http.Handler {
	var hosts []string
	for _, name := range []string{"127.0.0.1", "localhost", "[::1]"} {
		hosts = append(hosts, name+":"+strconv.Itoa(number))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case !slices.Contains(hosts, strings.ToLower(r.Host)):
			refuse(w, r, memory.Errorf(memory.Denied, "Cairn answers only to its loopback address.").WithHint("Use http://%s.", hosts[0]))
		case fromPage(r):
			refuse(w, r, memory.Errorf(memory.Denied, "Cairn does not answer web pages.").WithHint("Call it from a program, with no Origin header."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// fromPage lets a link to the documentation through. A browser names no origin when a page loads an image or a frame.
func fromPage(r *http.Request) bool {
	if origin := r.Header["Origin"]; len(origin) > 0 {
		return len(origin) > 1 || !strings.EqualFold(origin[0], "http://"+r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "none" && site != "same-origin" && r.URL.Path != docsPath
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	refuseWith(w, r, api.FailureOf(err).GetStatus(), err)
}

// refuseWith answers in the form of the protocol that was spoken.
func refuseWith(w http.ResponseWriter, r *http.Request, status int, err error) {
	if isMCP(r) {
		mcp.Refuse(w, status, err)
	} else {
		api.WriteErrorAs(w, status, err)
	}
}

func isMCP(r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return "/"+first == mcpPath || "/"+first == ssePath
}

// withWholeBody reads each request before next sees it, within the limits on size.
func withWholeBody(next http.Handler) http.Handler {
	held := semaphore.NewWeighted(maxHeldBytes)
	tooLarge := memory.Errorf(memory.TooLarge, "One request can take %d MiB.", maxBodyBytes>>20).WithHint("Send it in parts.")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size := r.ContentLength
		switch {
		case size == 0:
			next.ServeHTTP(w, r)
			return
		case size > maxBodyBytes:
			refuse(w, r, tooLarge)
			return
		case size < 0:
			size = maxBodyBytes
		}
		waiting, cancel := context.WithTimeout(r.Context(), transferWait)
		defer cancel()
		if held.Acquire(waiting, size) != nil {
			refuse(w, r, memory.Errorf(memory.Unavailable, "Too many large requests are under way.").WithHint("Try again."))
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, size))
		held.Release(size - int64(len(body)))
		defer held.Release(int64(len(body)))
		if _, over := errors.AsType[*http.MaxBytesError](err); over {
			refuse(w, r, tooLarge)
			return
		}
		if err != nil {
			refuse(w, r, memory.Errorf(memory.Invalid, "The request was cut short.").WithHint("Send it again."))
			return
		}
		if err := memory.CheckValues(body); err != nil {
			refuse(w, r, err)
			return
		}
		// PowerShell and Notepad put a byte order mark first.
		unmarked := bytes.TrimPrefix(body, []byte("\uFEFF"))
		whole := r.Clone(r.Context())
		whole.Body, whole.ContentLength, whole.TransferEncoding = io.NopCloser(bytes.NewReader(unmarked)), int64(len(unmarked)), nil
		next.ServeHTTP(w, whole)
	})
}
