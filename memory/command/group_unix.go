//go:build unix

package command

import (
	"os/exec"
	"syscall"
)

// inOwnGroup has a kill of the command reach the processes that it starts too. killAll does that for those that outlive it.
func inOwnGroup(cmd *exec.Cmd) (killAll func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return func() { _ = cmd.Cancel() } // usually none is left
}
