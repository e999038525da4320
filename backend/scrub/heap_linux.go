package scrub

// #cgo LDFLAGS: -Wl,--wrap=free -Wl,--wrap=realloc
// void cairn_trim_heap(void);
import "C"

// trimC gives back the free pages of the C heap, which SQLite and llama.cpp use.
func trimC() { C.cairn_trim_heap() }
