// Your own job system. Sinew starts no threads: lend it a parallel-for, or run its ranges as tasks of your own.

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "helpers.hpp"
#include "rig.hpp"

namespace {

// Stands in for the engine's job system.
class Workers {
public:
    explicit Workers(int count) {
        for (int index = 0; index < count; ++index) {
            threads_.emplace_back([this] { work(); });
        }
    }

    ~Workers() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        changed_.notify_all();
        for (std::thread &thread : threads_) {
            thread.join();
        }
    }

    void submit(std::function<void()> task) {
        const std::lock_guard lock(mutex_);
        tasks_.push_back(std::move(task));
        ++submitted_;
        changed_.notify_all();
    }

    // Waits for all tasks, and returns how many there have ever been.
    int wait() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return finished_ == submitted_; });
        return finished_;
    }

private:
    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
            if (tasks_.empty()) {
                return;
            }
            const std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
            lock.lock();
            ++finished_;
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> tasks_;
    int submitted_ = 0;
    int finished_ = 0;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

// The faster way, since a range goes through all phases while it is in the cache.
void step_by_parallel_for(const sinew::World &world, Workers &workers) {
    check(world.step(frame_time, [&](uint32_t count, auto run) {
        for (uint32_t range = 0; range < count; ++range) {
            workers.submit([=] { run(range, range + 1); });
        }
        workers.wait();
    }));
}

// This way has no callback, so the end of each phase can be a node of your task graph.
void step_by_tasks(const sinew::World &world, Workers &workers) {
    check(world.begin_frame(frame_time));
    for (uint32_t phase = 0; phase < SINEW_PHASE_COUNT; ++phase) {
        uint32_t count = 0;
        check(world.begin_phase(phase, count));
        for (uint32_t range = 0; range < count; ++range) {
            workers.submit([&world, range] { check(world.run_phase_ranges(range, range + 1)); });
        }
        workers.wait();
        check(world.end_phase());
    }
}

// Plays a crowd for a few frames, and returns the hash of its state.
uint64_t play(const Rig &rig, const std::function<void(const sinew::World &)> &step) {
    sinew::World world;
    check(world.create());
    for (int index = 0; index < 100; ++index) {
        SinewLayer layer{};
        check(sinew::init_layer(layer, rig.clips[index % rig.clips.size()]));
        layer.time = static_cast<float>(index) / 100;
        check(world.set_layers(spawn(world, "stalk", standing(index, 0), {rig.meshes[0]}), sinew::one(layer)));
    }
    for (int frame = 0; frame < 4; ++frame) {
        step(world);
    }
    return state_hash(world);
}

} // namespace

int main() {
    check(sinew::check_version());
    const Rig rig = make_rig();
    Workers workers(3);

    const uint64_t alone = play(rig, [](const sinew::World &world) { check(world.step(frame_time)); });
    const uint64_t looped = play(rig, [&](const sinew::World &world) { step_by_parallel_for(world, workers); });
    const int loop_tasks = workers.wait();
    const uint64_t tasked = play(rig, [&](const sinew::World &world) { step_by_tasks(world, workers); });
    const int graph_tasks = workers.wait() - loop_tasks;

    std::printf("%d tasks by a parallel-for, and %d phase by phase\n", loop_tasks, graph_tasks);
    expect(loop_tasks > 0 && graph_tasks > 0, "the workers were given nothing");
    expect(looped == alone && tasked == alone, "the threads changed the result");
}
