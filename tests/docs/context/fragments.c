// What the pages' C fragments assume.

#include <stddef.h>

#include <sinew.h>

void check(SinewStatus status);
void *pool_take(void *pool, uint64_t size, uint32_t alignment);
void pool_give(void *pool, void *block);

// docs/c-api.md c 2 head

void count_memory(int animation_pool) {
    // docs/c-api.md c 2 tail
}

void cook(SinewClipDesc clip_desc, SinewAsset clip) {
    // docs/cooking.md c 1
}

void record(SinewWorld world, SinewObject hero, float dt) {
    // docs/recording.md c 1
}
