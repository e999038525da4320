package client

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"

	"cairn/backend/api"
	"cairn/backend/memory"
)

// Proxy passes each request on to the service, as whoever service sends it as.
func Proxy(service http.RoundTripper) http.Handler {
	return &httputil.ReverseProxy{
		Transport: service,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = "http", Host, Host
		},
		// It would only report answers that nobody waits for any more, as the window does not at each keystroke.
		ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if _, known := errors.AsType[*memory.Error](err); !known {
				hint := checkFirst
				if r.Method == http.MethodGet {
					hint = "Try again."
				}
				err = memory.Errorf(memory.Unavailable, "The service did not answer.").WithHint("%s", hint)
			}
			api.WriteError(w, err)
		},
	}
}
