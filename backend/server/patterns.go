package server

import "net/http"

// A listingMux remembers what it serves.
type listingMux struct {
	*http.ServeMux
	patterns []string
}

func (m *listingMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.patterns = append(m.patterns, pattern)
	m.ServeMux.HandleFunc(pattern, handler)
}

// Patterns returns the method and path of all that the server answers, whether the OpenAPI document has it or not.
func (s *Server) Patterns() []string { return s.mux.patterns }
