package client

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach lets cmd outlive the terminal or IDE that started this process, and hold nothing of theirs.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
