//go:build !linux || !cgo

package scrub

func trimC() {}
