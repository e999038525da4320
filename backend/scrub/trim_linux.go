package scrub

// #include <malloc.h>
// static void trim(void) {
// #ifdef __GLIBC__
//     malloc_trim(0);
// #endif
// }
import "C"

// trimC gives back the free pages of the C heap, which SQLite and llama.cpp use.
func trimC() { C.trim() }
