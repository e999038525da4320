package unixonly

import "syscall"

func end(pid int) error { return syscall.Kill(pid, syscall.SIGTERM) }
