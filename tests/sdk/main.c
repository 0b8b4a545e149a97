// Steps a prop, to show that the library links and runs.

#include <stdio.h>

#include <sinew.h>

int main(void) {
    const SinewWorldTransform base = {{1, 2, 3}, {0, 0, 0, 1}, 1};
    const SinewAsset no_skeleton = {0};
    SinewWorldTransform read;
    SinewWorldDesc desc;
    SinewWorld world;
    SinewObject prop;
    if (sinew_version_check(SINEW_VERSION) || sinew_world_desc_init(&desc, sizeof desc) ||
        sinew_world_create(&desc, &world) || sinew_object_create(world, no_skeleton, &base, &prop) ||
        sinew_world_step(world, 0.1F, NULL, NULL) || sinew_objects_get_bases(world, &prop, 1, 0, &read, 0) ||
        sinew_world_destroy(world)) {
        puts(sinew_error_get_message());
        return 1;
    }
    return read.position.z == 3 ? 0 : 1;
}
