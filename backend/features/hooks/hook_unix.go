//go:build !windows

package hooks

import (
	"os/exec"
	"syscall"
)

// setApart gives a hook a process group, so that its time-out also ends what it started.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
