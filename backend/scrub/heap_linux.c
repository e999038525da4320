//go:build cgo

// The gaps in the C heap cannot be reached later, so the C code in this program zeroes what it frees.
// SQLCipher's own setting for that also locks and unlocks each page, which is what makes it slow.

#include <malloc.h>
#include <string.h>

void __real_free(void *);

void __wrap_free(void *block) {
    if (block) {
        explicit_bzero(block, malloc_usable_size(block));
        __real_free(block);
    }
}

void *__wrap_realloc(void *block, size_t size) {
    size_t had = block ? malloc_usable_size(block) : 0;
    if (block && size <= had) {
        return block;
    }
    void *larger = malloc(size);
    if (larger && block) {
        memcpy(larger, block, had);
        __wrap_free(block);
    }
    return larger;
}

void cairn_trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
