// Prints the state hashes of the scenario in C++.

#include <cinttypes>

#include "scenario.hpp"

int main(int argc, char **argv) {
    expect(argc == 2, "usage: scenario PACKAGE");
    const sinew::Asset file = load_package(argv[1]);
    const Scenario scenario(gltf);
    for (int frame = 0; frame < frame_count; ++frame) {
        uint64_t hash = 0;
        scenario.play(frame);
        check(scenario.world.get_state_hash(hash));
        std::printf("%016" PRIx64 "\n", hash);
    }
}
