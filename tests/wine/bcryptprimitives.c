// For tests only. Rust's standard library imports ProcessPrng from this DLL, which Windows 10 has
// and Wine 8 lacks.
#include <stddef.h>
#include <stdint.h>

// RtlGenRandom, from advapi32. Declared here so that the linters need no Windows headers.
uint8_t SystemFunction036(void *bytes, uint32_t length);

int ProcessPrng(void *bytes, size_t length) {
    return length <= UINT32_MAX && SystemFunction036(bytes, (uint32_t)length);
}
