package daemon

import (
	"context"

	"golang.org/x/sys/windows"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/home"
	"cairn/backend/wire"
)

// noCoreDumps keeps a crash in llama.cpp away from Windows Error Reporting, which would save the process's memory.
func noCoreDumps() {
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
}

// prepareSuccessor can keep nothing open: the successor is started in the background, as by any caller, and this process ends.
func (d *Daemon) prepareSuccessor(program string) (succeed func(context.Context) error) {
	return func(ctx context.Context) error {
		_, err := client.Call(ctx, client.New(d.home, program), api.Status, wire.Nothing{})
		return err
	}
}

// shareSessionBus has nothing to do: the Credential Manager needs no environment.
func shareSessionBus(home.Dir) {}
