package main

// noCoreDumps has nothing to set: Windows has no such limit.
func noCoreDumps() {}
