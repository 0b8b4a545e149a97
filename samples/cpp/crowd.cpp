// A whole frame loop for a thousand characters: crowd [MODEL]

#include <algorithm>
#include <array>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <thread>
#include <vector>

#include "helpers.hpp"
#include "rig.hpp"

namespace {

constexpr uint32_t crowd_size = 1000;
constexpr uint32_t row_length = 40;
constexpr uint32_t frame_count = 120;

// The game's own record of a character. Batch calls read and write its members in place.
struct Actor {
    SinewObject object;
    SinewWorldTransform base;
    SinewLayerUpdate blend;
};

// Stands in for the engine's job system, which would not start a thread for each frame.
constexpr auto two_threads = [](uint32_t count, auto run) {
    std::thread helper(run, 0U, count / 2);
    run(count / 2, count);
    helper.join();
};

class Crowd {
public:
    explicit Crowd(const Rig &rig) : rig_(rig) {
        check(world.create());
        for (uint32_t index = 0; index < crowd_size; ++index) {
            spawn(index);
        }
        for (const SinewAsset mesh : rig.meshes) {
            uint32_t count = 0;
            check(world.get_palettes(objects(), mesh, {}, &count));
            palettes.emplace_back(count);
        }
    }

    sinew::Span<const SinewObject> objects() const { return sinew::members(actors, &Actor::object); }

    // The game walks everybody forward, and fades their upper layer in.
    void play(uint32_t frame) {
        for (uint32_t index = 0; index < crowd_size; ++index) {
            const uint32_t row = index / row_length;
            actors[index].base.position = {2.0 * (index % row_length), 0, 2.0 * row + frame / 64.0};
            actors[index].blend.weight = static_cast<float>(1 + (frame + index) % 127) / 128;
        }
    }

    void submit() {
        check(world.set_bases(objects(), sinew::members(actors, &Actor::base)));
        check(world.update_layers(sinew::members(actors, &Actor::blend)));
    }

    // A renderer would pass its mapped buffers here, and draw each mesh instanced.
    void fetch() {
        for (size_t mesh = 0; mesh < palettes.size(); ++mesh) {
            check(world.get_palettes(objects(), rig_.meshes[mesh], palettes[mesh]));
        }
    }

    sinew::World world;
    std::vector<Actor> actors;
    std::vector<std::vector<SinewMatrix>> palettes;

private:
    void spawn(uint32_t index) {
        SinewObject object{};
        check(world.create_object(rig_.skeleton, sinew::origin, object));
        std::array<SinewLayer, 2> layers{};
        for (uint32_t layer = 0; layer < layers.size(); ++layer) {
            check(sinew_layer_init(&layers[layer], rig_.clips[(index + layer) % rig_.clips.size()]));
            layers[layer].time = static_cast<float>(index % 64) / 64;
            layers[layer].looping = 1;
        }
        check(world.set_layers(object, layers));
        for (const SinewAsset mesh : rig_.meshes) {
            check(world.add_component(object, mesh));
        }
        actors.push_back({object, sinew::origin, {object, 1, SINEW_LAYER_FIELD_WEIGHT, 0, 0, {}}});
    }

    const Rig &rig_;
};

// Times one part of each frame.
class Stopwatch {
public:
    template <typename Work> void time(Work work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        laps_.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    }

    double median_per_character() {
        std::sort(laps_.begin(), laps_.end());
        return laps_[laps_.size() / 2] / crowd_size;
    }

private:
    std::vector<double> laps_;
};

// Each joint's model matrix, moved by the base, must be where the world says that the joint is.
void check_joints(const Crowd &crowd) {
    const Actor &actor = crowd.actors.back();
    SinewObjectInfo info{};
    check(crowd.world.get_info(actor.object, info));
    std::vector<SinewMatrix> matrices(info.joint_count);
    check(crowd.world.get_model_matrices(sinew::one(actor.object), matrices));
    for (uint32_t joint = 0; joint < info.joint_count; ++joint) {
        SinewWorldTransform place{};
        check(crowd.world.locate_joint(sinew::one(actor.object), joint, sinew::one(place)));
        const SinewPosition &base = actor.base.position;
        const float *offset = &matrices[joint].m[12];
        const double miss = std::hypot(base.x + offset[0] - place.position.x, base.y + offset[1] - place.position.y,
                                       base.z + offset[2] - place.position.z);
        expect(miss < 1e-3, "a joint is not where its matrix puts it");
    }
}

} // namespace

int main(int argc, char **argv) {
    expect(argc <= 2, "usage: crowd [MODEL]");
    check(sinew::check_version());
    const Rig rig = argc == 2 ? load_rig(argv[1]) : make_rig();
    Crowd crowd(rig);

    std::vector<uint8_t> start;
    save(crowd.world, start);
    const uint64_t first_hash = state_hash(crowd.world);

    Stopwatch submitting;
    Stopwatch stepping;
    Stopwatch fetching;
    // Each of a character's two layers wraps at most once in a frame.
    std::vector<SinewEvent> events(size_t{2} * crowd_size);
    long loops = 0;
    for (uint32_t frame = 0; frame < frame_count; ++frame) {
        crowd.play(frame);
        submitting.time([&] { crowd.submit(); });
        stepping.time([&] { check(crowd.world.step(frame_time)); });
        fetching.time([&] { crowd.fetch(); });
        uint32_t count = 0;
        check(crowd.world.get_events(events, &count));
        loops += std::count_if(events.begin(), events.begin() + count,
                               [](const SinewEvent &event) { return event.kind == SINEW_EVENT_LAYER_LOOPED; });
    }
    const uint64_t last_hash = state_hash(crowd.world);
    expect(last_hash != first_hash, "nothing moved");
    check_joints(crowd);

    // Roll back and play again, this time on two threads. Every bit must come out the same.
    const auto palettes = crowd.palettes;
    check(crowd.world.restore(start));
    for (uint32_t frame = 0; frame < frame_count; ++frame) {
        crowd.play(frame);
        crowd.submit();
        check(crowd.world.step(frame_time, two_threads));
    }
    crowd.fetch();
    expect(state_hash(crowd.world) == last_hash, "the replay ended in another state");
    for (size_t mesh = 0; mesh < palettes.size(); ++mesh) {
        const auto same = [](const SinewMatrix &a, const SinewMatrix &b) { return std::equal(a.m, a.m + 16, b.m); };
        expect(std::equal(palettes[mesh].begin(), palettes[mesh].end(), crowd.palettes[mesh].begin(), same),
               "the replay gave other palettes");
    }

    std::printf("%" PRIu32 " characters, %" PRIu32 " frames, %ld loops\n", crowd_size, frame_count, loops);
    std::printf("ns for each character: %.0f to submit, %.0f to step, %.0f to fetch palettes\n",
                submitting.median_per_character(), stepping.median_per_character(), fetching.median_per_character());
    std::printf("state hash %016" PRIx64 "\n", last_hash);
}
