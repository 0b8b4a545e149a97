// Your own ray casts: feet stand on a hillside that only the game knows.

#include <algorithm>

#include "helpers.hpp"

namespace {

// The ground rises by this much for each metre to the walker's left.
constexpr float slope = 0.4F;
// How far the model's toe joints are above its soles.
constexpr float toe_height = 0.02F;

// Stands in for the engine's physics. Feet ask only for rays; creatures and flocks also ask for sweeps and overlaps.
SinewSceneAnswer cast(const SinewSceneQuery &query) {
    SinewSceneAnswer answer{};
    answer.object = query.object;
    answer.frame = query.frame;
    answer.tag = query.tag;

    const SinewVec3 normal = direction({-slope, 1, 0});
    const float closing = -dot(query.direction, normal);
    const float height = dot(query.origin - SinewPosition{}, normal);
    if (query.kind == SINEW_QUERY_RAY && height >= 0 && height < closing * query.distance) {
        answer.hit = 1;
        answer.distance = height / closing;
        answer.position = query.origin + query.direction * answer.distance;
        answer.normal = normal;
        // For a body that may move, also set `id` and `transform`. Feet then ride on it.
    }
    return answer;
}

// Walks along the hillside, and returns how far above or below the ground the worse toe lands.
double walk(bool answering) {
    sinew::World world;
    check(world.create());
    const SinewObject walker =
        spawn(world, "athlete", sinew::origin, {asset("graph", "gaits"), asset("foot_placement", "feet")});
    set_float(world, walker, "speed", 1.3F);

    std::vector<SinewSceneQuery> queries;
    std::vector<SinewSceneAnswer> answers;
    double left = 1;
    double right = 1;
    for (int frame = 0; frame < 100; ++frame) {
        check(world.begin_frame(frame_time));
        for (uint32_t phase = 0; phase < SINEW_PHASE_COUNT; ++phase) {
            check(world.run_phase(phase));
            // The pose phase has asked, and the adjust phase will use the answers.
            if (phase == SINEW_PHASE_POSE && answering) {
                check(world.get_scene_queries(sinew::grow(queries)));
                answers.resize(queries.size());
                std::transform(queries.begin(), queries.end(), answers.begin(), cast);
                check(world.answer_scene_queries(answers));
            }
        }
        const auto height = [&](const char *joint) {
            const SinewPosition place = locate(world, walker, joint);
            return place.y - toe_height - slope * place.x;
        };
        if (frame >= 30) {
            left = std::min(left, height("toe_tip_l"));
            right = std::min(right, height("toe_tip_r"));
        }
    }
    return std::max(std::abs(left), std::abs(right));
}

} // namespace

int main() {
    check(sinew::check_version());
    const sinew::Asset people = load(CONTENT_DIR "/people.sinew");
    const double unanswered = walk(false);
    const double answered = walk(true);
    std::printf("a toe misses the ground by %.3f m without answers, and %.3f m with them\n", unanswered, answered);
    expect(answered < 0.005 && unanswered > 0.03, "the answers did not bring the feet to the ground");
}
