package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Detached lets a child outlive the terminal or IDE that started its parent.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
