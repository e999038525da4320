package index

import "golang.org/x/sys/cpu"

const lanes = 16

func dot(x, y []int8) int32 {
	whole := min(len(x), len(y)) / lanes * lanes
	if whole == 0 || !cpu.X86.HasAVX2 {
		return portableDot(x, y)
	}
	return dotAVX2(&x[0], &y[0], whole) + portableDot(x[whole:], y[whole:])
}

// dotAVX2 needs n to be a positive multiple of lanes.
//
//go:noescape
func dotAVX2(x, y *int8, n int) int32
