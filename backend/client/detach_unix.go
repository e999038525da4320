//go:build !windows

package client

import "syscall"

// Detached lets a child outlive the terminal or IDE that started its parent.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
