package mcp

import "io"

// Polled returns in as it is: Go cannot poll an inherited pipe on Windows.
func Polled(in io.Reader) io.Reader { return in }
