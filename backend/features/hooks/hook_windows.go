package hooks

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// setApart keeps a hook from opening a console window.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
