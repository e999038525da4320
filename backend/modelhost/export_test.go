package modelhost

import "cairn/models"

var TooLittleMemory = tooLittleMemory

func (s *Host) RerankerLoaded() bool { return s.reranking.loaded() }

// EndOfferedDownload acts as if a model had come that was to read the history again, and waits for what follows.
func (s *Host) EndOfferedDownload(m models.Model, use bool) {
	fetched := &download{use: use, done: make(chan struct{}), cancel: func() {}}
	s.downloads.change(func() { s.downloads.byName = map[string]*download{m.Name: fetched} })
	s.rereadOnceFetched(m)
	close(fetched.done)
	s.downloads.all.Wait()
}
