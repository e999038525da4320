// Go's runtime will not start without ProcessPrng, which Wine 8.0 lacks. This is for the test's Wine only.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
