//go:build !unix

package command

import "os/exec"

// inOwnGroup leaves the command in the console's group, where Ctrl+C reaches the processes that it starts too.
func inOwnGroup(*exec.Cmd) (killAll func()) { return func() {} }
