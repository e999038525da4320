package modelhost

import "cairn/models"

var TooLittleMemory = tooLittleMemory

func (h *Host) RerankerLoaded() bool {
	h.reranking.mu.Lock()
	defer h.reranking.mu.Unlock()
	return h.reranking.key != ""
}

// EndOfferedDownload acts as if a model had come that was to read the history again, and waits for what follows.
func (h *Host) EndOfferedDownload(m models.Model, use bool) {
	fetched := &download{use: use, done: make(chan struct{}), cancel: func() {}}
	h.downloads.change(func() { h.downloads.byName = map[string]*download{m.Name: fetched} })
	h.rereadOnceFetched(m)
	close(fetched.done)
	h.downloads.all.Wait()
}
