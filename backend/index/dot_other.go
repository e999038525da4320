//go:build !amd64

package index

func dot(x, y []int8) int32 { return portableDot(x, y) }
