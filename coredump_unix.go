//go:build !windows

package main

import "syscall"

// noCoreDumps is inherited by the web view's processes, which hold remembered text whoever owns the vault.
func noCoreDumps() { _ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) }
