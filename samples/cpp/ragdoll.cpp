// A ragdoll that Bullet moves: ragdoll MODEL CLIP

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "bullet_ragdoll.hpp"
#include "check.hpp"
#include "rig.hpp"

namespace {

constexpr float dt = 1.0F / 60;
constexpr int steps_per_frame = 4;

// Stands in for the engine's physics world.
struct Physics {
    Physics() {
        world.setGravity({0, -9.81F, 0});
        world.getSolverInfo().m_numIterations = 60;
        world.getSolverInfo().m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
        floor.setWorldTransform(btTransform(btQuaternion::getIdentity(), {0, -1, 0}));
        floor.setFriction(1);
        world.addRigidBody(&floor);
    }
    Physics(const Physics &) = delete;
    Physics &operator=(const Physics &) = delete;
    ~Physics() { world.removeRigidBody(&floor); }

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    SoftRowSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
    btBoxShape slab{{20, 1, 20}};
    btRigidBody floor{0, nullptr, &slab};
};

// Adds the time until its end to a sum.
class Stopwatch {
public:
    explicit Stopwatch(double &seconds) : seconds_(seconds) {}
    Stopwatch(const Stopwatch &) = delete;
    Stopwatch &operator=(const Stopwatch &) = delete;
    ~Stopwatch() { seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    double &seconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string name_of(SinewAsset asset) {
    std::string name;
    check(sinew::get_asset_text(asset, SINEW_TEXT_NAME, 0, sinew::grow(name)));
    return name;
}

std::string quoted(const std::string &text) {
    std::string result = "\"";
    for (const char letter : text) {
        result += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    }
    return result + '"';
}

// A file that lists no bodies has them generated.
SinewAsset generate_ragdoll(Rig &rig) {
    std::string json = R"({"kind": "ragdoll", "version": 1, "mass": 75, "skeleton": )";
    json += quoted(name_of(rig.skeleton)) + R"(, "meshes": [)";
    for (const SinewAsset mesh : rig.meshes) {
        json += quoted(name_of(mesh)) + ",";
    }
    json += "]}";
    auto desc = sinew::defaults(sinew_load_desc_init);
    desc.name = "sample";
    desc.bytes = json.data();
    desc.size = static_cast<uint32_t>(json.size());
    sinew::Asset &file = rig.owners.emplace_back();
    check(sinew::load_file(desc, file));
    SinewAsset ragdoll{};
    check(sinew::find_asset(file, "ragdoll", "sample", ragdoll));
    return ragdoll;
}

class Game {
public:
    Game(Rig &rig, SinewAsset clip) {
        check(world_.create());
        check(world_.create_object(rig.skeleton, SinewWorldTransform{{0, 0, 0}, {0, 0, 0, 1}, 1}, character_));
        SinewLayer layer{};
        check(sinew::init_layer(layer, clip));
        layer.looping = 1;
        check(world_.set_layers(character_, sinew::one(layer)));
        check(world_.add_component(character_, generate_ragdoll(rig)));
        check(world_.set_ragdoll_physics(character_, SINEW_PHYSICS_HOST));

        check(world_.get_ragdoll_description(character_, sinew::grow(bodies_)));
        drives_.resize(bodies_.size());
        ragdoll_ = std::make_unique<BulletRagdoll>(physics_.world, bodies_);
    }

    void behave(uint32_t behavior) { check(world_.set_ragdoll_behavior(character_, behavior)); }

    // A generated human's third body is its chest.
    void push(SinewVec3 impulse) { check(world_.push_ragdoll(character_, bodies_.at(2).joint, impulse, nullptr)); }

    // Runs until the ragdoll senses one of these things, and says whether it did in time.
    bool run(float seconds, uint32_t flags = 0) {
        for (int frame = 0; frame < static_cast<int>(seconds / dt); ++frame) {
            run_frame();
            if ((sensed().flags & flags) != 0) {
                return true;
            }
        }
        return false;
    }

    SinewRagdollState sensed() const {
        SinewRagdollState state{};
        check(world_.get_ragdoll_states(sinew::one(character_), sinew::one(state)));
        return state;
    }

    // From the output pose.
    SinewPosition locate(size_t body) const {
        SinewWorldTransform place{};
        check(world_.locate_joint(sinew::one(character_), bodies_.at(body).joint, sinew::one(place)));
        return place.position;
    }

    double sinew_seconds = 0;
    double bullet_seconds = 0;
    float separation = 0;
    // The farthest that the hips have been along Z.
    double foremost = 0;

private:
    void run_frame() {
        check(world_.begin_frame(dt));
        for (uint32_t phase = SINEW_PHASE_DECIDE; phase <= SINEW_PHASE_ADJUST; ++phase) {
            check(world_.run_phase(phase));
        }
        for (int step = 0; step < steps_per_frame; ++step) {
            step_physics(dt / steps_per_frame);
        }
        {
            const Stopwatch watch(sinew_seconds);
            check(world_.run_phase(SINEW_PHASE_PHYSICS));
        }
        check(world_.run_phase(SINEW_PHASE_SECONDARY));
        check(world_.run_phase(SINEW_PHASE_OUTPUT));
        separation = std::max(separation, ragdoll_->separation());
        foremost = std::max(foremost, locate(0).z);
    }

    void step_physics(float seconds) {

        {
            const Stopwatch watch(sinew_seconds);
            check(world_.drive_ragdoll(character_, seconds, drives_));
        }
        ragdoll_->drive(drives_);
        {
            const Stopwatch watch(bullet_seconds);
            physics_.world.stepSimulation(seconds, 0);
        }
        ragdoll_->read(states_);
        const Stopwatch watch(sinew_seconds);
        check(world_.set_ragdoll_bodies(character_, states_));
    }

    sinew::World world_;
    SinewObject character_{};
    Physics physics_;
    std::unique_ptr<BulletRagdoll> ragdoll_;
    std::vector<SinewBody> bodies_;
    std::vector<SinewBodyDrive> drives_;
    std::vector<SinewBodyState> states_;
};

} // namespace

int main(int argc, char **argv) {
    expect(argc == 3, "give a model of a human, and the name of a clip in which it stands");
    check(sinew::check_version());
    Rig rig = load_rig(argv[1]);
    SinewAsset clip{};
    check(sinew::find_asset(rig.owners.front(), "clip", argv[2], clip));
    Game game(rig, clip);
    game.run(0.5F);
    const SinewPosition standing = game.locate(0);

    // A hit bends the trunk while the legs stay animated.
    const double head = game.locate(3).z;
    game.push({0, 0, -25});
    game.run(0.2F);
    std::printf("a hit moves the neck by %.2f m\n", head - game.locate(3).z);
    expect(head - game.locate(3).z > 0.02, "it does not react to a hit");
    game.run(1.5F);
    expect((game.sensed().flags & SINEW_SENSED_ACTIVE) == 0, "it does not recover from a hit");

    // The host's script chooses behaviours from what the ragdoll senses.
    game.behave(SINEW_RAGDOLL_BEHAVIOR_STAGGER);
    game.foremost = standing.z;
    game.push({0, 0, 55});
    expect(game.run(1, SINEW_SENSED_STEPPING), "it takes no step");
    expect(game.run(6, SINEW_SENSED_STEADY), "it does not regain its balance");
    // It may step back again, so where it ends up says little.
    std::printf("a shove makes it stagger %.2f m\n", game.foremost - standing.z);
    expect(game.foremost - standing.z > 0.05, "the shove does not move it");
    expect(game.locate(0).y > 0.85 * standing.y, "it is not upright");

    game.push({0, 0, -200});
    expect(game.run(2, SINEW_SENSED_FALLING), "it does not fall");
    game.behave(SINEW_RAGDOLL_BEHAVIOR_BRACE);
    expect(game.run(2, SINEW_SENSED_DOWN), "it does not land");
    game.behave(SINEW_RAGDOLL_BEHAVIOR_LIMP);
    game.run(3);
    std::printf("a harder one lays its hips at %.2f m, still for %.1f s\n", game.locate(0).y, game.sensed().still);
    expect(game.locate(0).y > 0 && game.locate(0).y < 0.35 * standing.y, "it does not lie on the floor");
    expect(game.sensed().still > 0, "it does not come to rest");

    std::printf("joints part by %.4f m at most\n", game.separation);
    expect(game.separation < 0.03F, "its joints come apart");
    std::printf("Sinew's work is %.1f%% of Bullet's\n", 100 * game.sinew_seconds / game.bullet_seconds);
}
