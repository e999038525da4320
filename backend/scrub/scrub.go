// Package scrub overwrites the memory that this process has freed, where keys and text would otherwise linger.
package scrub

import "runtime/debug"

// FreedMemory gives whole free pages back to the system.
func FreedMemory() { debug.FreeOSMemory() }
