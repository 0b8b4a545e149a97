// What the pages' C++ fragments assume.

#include <sinew.hpp>

// docs/c-api.md cpp 1 head

void move(SinewWorld world, const Actor *actors, uint32_t count) {
    // docs/c-api.md cpp 1 tail
}
