package llm

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

const (
	// maxPauses is how many times in a row Cairn waits for a busy server.
	maxPauses = 3
	// usualPause is for a server that does not say how long.
	usualPause = 5 * time.Second
)

// windowEnd finds the seconds in a RateLimit header, which Hugging Face sends in place of Retry-After.
var windowEnd = regexp.MustCompile(`;\s*t=(\d+)`)

// pauseAsked returns how long a server wants to be left alone, if that is what its response means.
func pauseAsked(status int, header http.Header) (pause time.Duration, asked bool) {
	when := header.Get("Retry-After")
	if status != http.StatusTooManyRequests && (status != http.StatusServiceUnavailable || when == "") {
		return 0, false
	}
	if found := windowEnd.FindStringSubmatch(header.Get("RateLimit")); when == "" && found != nil {
		when = found[1]
	}
	if seconds, err := strconv.ParseUint(when, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(when); err == nil {
		return max(0, time.Until(date)), true
	}
	return usualPause, true
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err()
}
