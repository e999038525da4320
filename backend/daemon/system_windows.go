package daemon

import (
	"golang.org/x/sys/windows"

	"cairn/backend/home"
)

// noCoreDumps keeps a crash in llama.cpp away from Windows Error Reporting, which would save the process's memory.
func noCoreDumps() {
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
}

// shareSessionBus has nothing to do: the Credential Manager needs no environment.
func shareSessionBus(home.Dir) {}
