package index

import (
	"cmp"
	"math"
	"slices"
)

type ranked struct {
	slot  uint32
	score float64
}

// leaders keeps the highest scores seen, in a heap whose root is the lowest of them. It is
// written out because container/heap would allocate on each push, in the hottest loop of a search.
type leaders struct {
	list  []ranked
	size  int
	floor float64
}

const usualLeaders = 64

func newLeaders(size int) *leaders {
	return &leaders{list: make([]ranked, 0, min(size, usualLeaders)), size: size, floor: -math.MaxFloat64}
}

func (l *leaders) admits(score float64) bool { return score > l.floor }

func (l *leaders) add(r ranked) {
	if len(l.list) < l.size {
		l.list = append(l.list, r)
		if len(l.list) < l.size {
			return
		}
		for i := l.size / 2; i > 0; i-- {
			l.sink(i)
		}
	} else {
		l.list[0] = r
	}
	l.sink(0)
	l.floor = l.list[0].score
}

func (l *leaders) sink(at int) {
	for child := 2*at + 1; child < len(l.list); at, child = child, 2*child+1 {
		if child+1 < len(l.list) && l.list[child+1].score < l.list[child].score {
			child++
		}
		if l.list[at].score <= l.list[child].score {
			return
		}
		l.list[at], l.list[child] = l.list[child], l.list[at]
	}
}

func (l *leaders) sorted() []ranked {
	slices.SortFunc(l.list, func(a, b ranked) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.slot, a.slot)) })
	return l.list
}
