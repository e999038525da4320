//go:build !linux

package llm

func trimHeap() {}
