//go:build unix

package sharetest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// dropRoot has the command run as another account, which gets dir, since PostgreSQL refuses to run as root.
func dropRoot(cmd *exec.Cmd, dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(dir, nobody, nobody)
}
