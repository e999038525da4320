package main

import (
	"strings"
	"testing"

	"cairn/build/golist"
)

func TestFindsACallThatOneSystemLacks(t *testing.T) {
	if err := check(golist.Target{OS: "darwin", Arch: "arm64"}, "./testdata/unixonly"); err != nil {
		t.Errorf("for macOS: %v", err)
	}
	err := check(golist.Target{OS: "windows", Arch: "amd64"}, "./testdata/unixonly")
	if err == nil || !strings.Contains(err.Error(), "undefined: syscall.Kill") {
		t.Errorf("for Windows: got %v, want syscall.Kill to be undefined", err)
	}
}
