// Rollback: a client guesses a remote player's input, and plays the frames again when the real one differs.

#include <array>

#include "helpers.hpp"

namespace {

constexpr int frame_count = 24;
// The frames that an input takes to arrive.
constexpr int latency = 4;

// How fast the remote player really wants to go in each frame.
float real_input(int frame) { return frame < 4 ? 0 : frame < 14 ? 3.2F : 1.3F; }

// A runner with a cloak. Its clocks, its place and its cloth are all in a snapshot; the game saves only its own state.
struct Game {
    Game() {
        check(world.create());
        runner = spawn(world, "athlete", sinew::origin, {asset("graph", "gaits"), asset("colliders", "body")});
        const SinewObject cloak =
            spawn(world, "cloak", sinew::origin, {asset("cloth", "cloak"), asset("colliders", "none")});
        check(world.attach_to_skeleton(cloak, runner));
    }

    void step(float input) const {
        set_float(world, runner, "speed", input);
        check(world.step(frame_time));
    }

    sinew::World world;
    SinewObject runner{};
};

class Client {
public:
    // Plays one more frame, on the guess that the input has not changed.
    void advance() { play(next_frame_++); }

    // Takes the real input of an earlier frame. Inputs arrive in order.
    void receive(int frame, float input) {
        if (input == latest_input_) {
            return;
        }
        latest_input_ = input;
        ++rollbacks;
        // Object handles stay valid. A game would keep the replayed frames' events from playing their sounds again.
        check(game.world.restore(snapshots_[frame % latency]));
        for (int again = frame; again < next_frame_; ++again) {
            play(again);
        }
    }

    Game game;
    int rollbacks = 0;

private:
    void play(int frame) {
        save(game.world, snapshots_[frame % latency]);
        game.step(latest_input_);
    }

    // The state before each of the latest frames. The buffers are used again.
    std::array<std::vector<uint8_t>, latency> snapshots_;
    float latest_input_ = 0;
    int next_frame_ = 0;
};

} // namespace

int main() {
    check(sinew::check_version());
    const sinew::Asset people = load(CONTENT_DIR "/people.sinew");
    const Game server;
    Client client;
    int frames_apart = 0;
    for (int frame = 0; frame < frame_count; ++frame) {
        server.step(real_input(frame));
        if (frame >= latency) {
            client.receive(frame - latency, real_input(frame - latency));
        }
        client.advance();
        frames_apart += state_hash(client.game.world) != state_hash(server.world) ? 1 : 0;
    }
    std::printf("%d rollbacks; the client differed from the server in %d frames\n", client.rollbacks, frames_apart);
    expect(client.rollbacks == 2, "each change of input should take one rollback");
    expect(frames_apart == client.rollbacks * latency, "the client should differ only while an input is on its way");
}
