package recall

import (
	"slices"

	"cairn/backend/index"
)

// A lesson is an extract of the history of work, so it competes with that history on the same terms. By its own words alone,
// one from a conversation on another matter would go ahead of the passages that hold the answer.
const (
	// A passage is a lesson's source from this share of its words, and adds nothing to it from repeatedFrom.
	sourceFrom   = 0.2
	repeatedFrom = 0.5
	// strayLesson is the share of its score that a lesson keeps when its source is not among the passages found.
	strayLesson = 0.8
)

// isLesson is false for a pinned one, which the user has chosen as they might any memory.
func (h *Hit) isLesson() bool {
	m := h.Item.Memory
	return m != nil && m.Lesson && !m.Pinned
}

// placeLessons lets no lesson rank higher than just ahead of the best passage that it was drawn from.
func placeLessons(sorted []*Hit) {
	if !slices.ContainsFunc(sorted, func(hit *Hit) bool { return hit.work != nil }) {
		return
	}
	for _, lesson := range sorted {
		if !lesson.isLesson() {
			continue
		}
		score := strayLesson * lesson.Score
		if at := slices.IndexFunc(sorted, func(hit *Hit) bool { return hit.shareIn(lesson) >= sourceFrom }); at >= 0 {
			score = min(lesson.Score, justAhead*sorted[at].Score)
		}
		lesson.add(Episodes, score-lesson.Score)
	}
	sortHits(sorted)
}

// shareIn returns how much of a hit another has word for word. It is 0 unless they are a lesson and a passage of the
// message that it dates from: what is said at another time may differ in the one word that matters.
func (h *Hit) shareIn(other *Hit) float32 {
	paired := h.isLesson() && other.work != nil || h.work != nil && other.isLesson()
	if !paired || !h.Item.Time.Equal(other.Item.Time) {
		return 0
	}
	own, others := h.phrases(), other.phrases()
	var shared float32
	for phrase := range own {
		shared += oneIf(others[phrase])
	}
	return shared / float32(max(len(own), 1))
}

// phrases returns each three words in a row.
func (h *Hit) phrases() map[[3]string]bool {
	if h.phrased == nil {
		words := index.Words(h.Text())
		for h.phrased = make(map[[3]string]bool, len(words)); len(words) >= 3; words = words[1:] {
			h.phrased[[3]string(words)] = true
		}
	}
	return h.phrased
}

// repeats reports whether a line says most of what a hit would.
func (l *line) repeats(hit *Hit) bool {
	says := func(shown *Hit) bool { return hit.shareIn(shown) >= repeatedFrom }
	return says(l.hit) || slices.ContainsFunc(l.passages, says)
}
