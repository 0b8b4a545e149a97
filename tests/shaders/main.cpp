// Holds a shader to the CPU's results, with buffers that the library fills. Usage: shaders SHADER [MODEL...]

#include <algorithm>
#include <cstring>

#include "../../samples/cpp/vectors.hpp"
#include "gpu.hpp"
#include "subjects.hpp"

namespace {

constexpr float tolerance = 1e-4F;
using Uint4 = std::array<uint32_t, 4>;

// In the order of the buffers in .ci/shaders.
enum Binding : uint8_t { JOB, VERTICES, SKIN, FRAMES, MORPHS, WEIGHTS, PALETTES, DUALS, FEATHERS, SHELLS, RESULTS };

// The buffers hold two objects, and the second is deformed, so that offsets into a batch are tested.
struct Job {
    uint32_t vertex_count, groups_of_four, has_shells, feather_count;
    SinewVertexTween tween;
    uint32_t has_frames;
    uint32_t first_joint, first_weight, unused[2];
};

struct Vertex {
    SinewVec3 position;
    float dual_share;
    SinewVec3 normal;
    float unused;
    SinewVec3 tangent;
    float sign;
};

struct PaddedDual {
    SinewDualQuaternion entry;
    float unused;
};

// Two objects in one world.
struct Pair {
    Subject subject;
    uint32_t axes;
    sinew::World world;
    std::array<SinewObject, 2> objects{};
    SinewMeshInfo info{};

    float metre() const { return axes == SINEW_AXES_UNREAL ? 100 : 1; }

    template <typename Item> std::vector<Item> array(uint32_t which, uint32_t index = 0) const {
        return fetch<Item>([&](void *items, uint32_t room, uint32_t *count) {
            return sinew_asset_get_array(subject.mesh, which, index, axes, items, room, sizeof(Item), count);
        });
    }

    template <typename Item, typename Given>
    std::vector<Item> batch(SinewStatus (*get)(SinewWorld, const SinewObject *, uint32_t, uint32_t, SinewAsset, Given *,
                                               uint32_t, uint32_t, uint32_t *),
                            SinewAsset asset) const {
        if (asset.bits == 0) {
            return {};
        }
        return fetch<Item>([&](void *items, uint32_t room, uint32_t *count) {
            return get(world, objects.data(), 2, 0, asset, static_cast<Given *>(items), room, sizeof(Item), count);
        });
    }
};

void pose(Pair &pair, SinewObject object) {
    const Subject &subject = pair.subject;
    if (subject.clip.bits != 0) {
        SinewLayer layer{};
        check(sinew_layer_init(&layer, subject.clip));
        layer.time = between(0.1F, 0.6F);
        check(pair.world.set_layers(object, sinew::one(layer)));
        return;
    }
    std::vector<SinewTransform> locals;
    for (const SinewVec3 &at : vectors(pair.info.palette_count, pair.metre())) {
        const SinewQuat turn = {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)};
        locals.push_back({at, turn, {between(0.5F, 1.5F), between(0.5F, 1.5F), between(0.5F, 1.5F)}});
    }
    check(pair.world.set_pose(object, 0, locals));
    for (const char *curve : {"sparse", "dense", "frame"}) {
        const float value = between(0.1F, 0.9F);
        const uint64_t name = sinew::name_hash(curve);
        check(sinew_objects_set_curves(pair.world, &object, 1, 0, &name, 1, &value, 0));
    }
}

void play(Pair &pair) {
    auto desc = sinew::defaults(sinew_world_desc_init);
    desc.axes = pair.axes;
    check(pair.world.create(desc));
    check(sinew_mesh_get_info(pair.subject.mesh, &pair.info, sizeof pair.info));
    auto wind = sinew::defaults(sinew_wind_desc_init);
    wind.velocity = {8 * pair.metre(), 0, 0};
    check(sinew_world_set_wind(pair.world, &wind));
    for (SinewObject &object : pair.objects) {
        check(pair.world.create_object(pair.subject.skeleton, sinew::origin, object));
        check(pair.world.add_component(object, pair.subject.mesh));
        check(pair.subject.fur.bits == 0 ? SINEW_OK : pair.world.add_component(object, pair.subject.fur));
        pose(pair, object);
    }
    check(pair.world.step(0.1F));
}

// Uploads what never changes, and returns the groups of four weights that a vertex has.
uint32_t upload_mesh(const Pair &pair) {
    const auto positions = pair.array<SinewVec3>(SINEW_ARRAY_POSITIONS),
               normals = pair.array<SinewVec3>(SINEW_ARRAY_NORMALS);
    const auto tangents = pair.array<Float4>(SINEW_ARRAY_TANGENTS);
    const auto shares = pair.array<float>(SINEW_ARRAY_SKIN_SHARES);
    std::vector<Vertex> vertices(positions.size());
    for (size_t at = 0; at < vertices.size(); ++at) {
        vertices[at].position = positions[at];
        vertices[at].normal = normals.empty() ? SinewVec3{} : normals[at];
        vertices[at].tangent =
            tangents.empty() ? SinewVec3{} : SinewVec3{tangents[at][0], tangents[at][1], tangents[at][2]};
        vertices[at].dual_share = shares.empty() ? static_cast<float>(pair.info.skinning) : shares[at];
    }
    struct Group {
        Uint4 joints;
        Float4 weights;
    };
    const uint32_t groups = pair.info.palette_count == 0 ? 0 : std::max(1U, (pair.info.influences + 3) / 4);
    std::vector<Group> skin(vertices.size() * groups, {{}, {pair.info.influences == 0 ? 1.0F : 0.0F}});
    for (uint32_t slot = 0; slot < pair.info.influences; ++slot) {
        const auto joints = pair.array<uint16_t>(SINEW_ARRAY_SKIN_INDICES, slot);
        const auto weights = pair.array<float>(SINEW_ARRAY_SKIN_WEIGHTS, slot);
        for (size_t at = 0; at < vertices.size(); ++at) {
            skin[at * groups + slot / 4].joints[slot % 4] = joints[at];
            skin[at * groups + slot / 4].weights[slot % 4] = weights[at];
        }
    }
    upload(VERTICES, vertices);
    upload(SKIN, skin);
    upload(FRAMES, pair.array<Float4>(SINEW_ARRAY_GPU_FRAMES));
    upload(MORPHS, pair.array<Uint4>(SINEW_ARRAY_GPU_MORPHS));
    return groups;
}

std::vector<Vertex> on_the_cpu(const Pair &pair, const std::vector<SinewFeatherInstance> &feathers,
                               const std::vector<SinewShellOffset> &hairs) {
    std::vector<Vertex> vertices(pair.info.vertex_count);
    auto desc = sinew::defaults(sinew_deform_desc_init);
    desc.vertex_count = pair.info.vertex_count;
    desc.skip_normalizing = 1;
    desc.positions = &vertices[0].position;
    desc.normals = pair.array<SinewVec3>(SINEW_ARRAY_NORMALS).empty() ? nullptr : &vertices[0].normal;
    desc.tangents = pair.array<Float4>(SINEW_ARRAY_TANGENTS).empty() ? nullptr : &vertices[0].tangent;
    desc.positions_stride = desc.normals_stride = desc.tangents_stride = sizeof(Vertex);
    check(pair.world.deform(pair.objects[1], pair.subject.mesh, desc));
    for (size_t at = 0; at < hairs.size() / 2; ++at) {
        Vertex &vertex = vertices[at];
        const SinewShellOffset &hair = hairs[vertices.size() + at];
        const SinewVec3 upright = direction(vertex.normal) * hair.length;
        vertex.position = vertex.position + upright * (0.25F * 0.75F) + hair.tip * (0.75F * 0.75F);
        vertex.tangent = hair.tip * 1.5F - upright * 0.5F;
    }
    for (size_t at = feathers.size() / 2; at < feathers.size(); ++at) {
        const SinewVec3 turned = rotate(feathers[at].rotation, {0.2F, -0.1F, 1});
        vertices.push_back({feathers[at].position + turned * feathers[at].length, 0, turned, 0, turned, 0});
    }
    return vertices;
}

// The largest error of a position, in metres.
float compare(const Subject &subject, uint32_t axes) {
    Pair pair{subject, axes, {}};
    play(pair);
    const auto feathers = pair.batch<SinewFeatherInstance>(sinew_objects_get_feathers, subject.fur);
    const auto hairs = pair.batch<SinewShellOffset>(sinew_objects_get_shell_offsets, subject.fur);
    Job job{pair.info.vertex_count,
            upload_mesh(pair),
            hairs.empty() ? 0U : 1U,
            static_cast<uint32_t>(feathers.size() / 2),
            {},
            pair.info.frame_count,
            pair.info.palette_count,
            pair.info.morph_target_count,
            {}};
    check(sinew_objects_get_vertex_tweens(pair.world, &pair.objects[1], 1, 0, subject.mesh, &job.tween, 0));
    upload(JOB, std::vector{job});
    upload(WEIGHTS, pair.batch<float>(sinew_objects_get_morph_weights, subject.mesh));
    upload(PALETTES, pair.batch<SinewMatrix>(sinew_objects_get_palettes, subject.mesh));
    upload(DUALS, pair.batch<PaddedDual>(sinew_objects_get_dual_quaternions, subject.mesh));
    upload(FEATHERS, feathers);
    upload(SHELLS, hairs);

    const auto wanted = on_the_cpu(pair, feathers, hairs);
    const auto found = compute<Vertex>(RESULTS, static_cast<uint32_t>(wanted.size()));
    float worst = 0;
    for (size_t at = 0; at < wanted.size(); ++at) {
        const float error = length(found[at].position - wanted[at].position) / pair.metre();
        const auto agree = [&](SinewVec3 Vertex::*part) {
            return length(found[at].*part - wanted[at].*part) <= tolerance * std::max(1.0F, length(wanted[at].*part));
        };
        if (!(error <= tolerance && agree(&Vertex::normal) && agree(&Vertex::tangent))) {
            std::fprintf(stderr, "%s, axes %u: vertex %zu is %g m off\n", subject.name.c_str(), axes, at, error);
            expect(false, "the shader's position, normal or tangent is not the CPU's");
        }
        worst = std::max(worst, error);
    }
    return worst;
}

} // namespace

int main(int argc, char **argv) {
    expect(argc > 1, "usage: shaders SHADER [MODEL...]");
    open_context();
    use_shader(argv[1]);
    std::vector<Subject> subjects = {
        random_subject(SINEW_SKINNING_LINEAR, false), random_subject(SINEW_SKINNING_DUAL_QUATERNION, false),
        random_subject(SINEW_SKINNING_BLENDED, false), random_subject(SINEW_SKINNING_LINEAR, true)};
    for (int index = 2; index < argc; ++index) {
        add_subjects(argv[index], false, subjects);
        add_subjects(argv[index], true, subjects);
    }
    float worst = 0;
    for (const Subject &subject : subjects) {
        for (const uint32_t axes : {SINEW_AXES_GLTF, SINEW_AXES_UNITY, SINEW_AXES_UNREAL}) {
            worst = std::max(worst, compare(subject, axes));
        }
    }
    std::printf("%s: %zu meshes in 3 sets of axes, at most %.2g m from the CPU\n", argv[1], subjects.size(), worst);
    glfwTerminate();
}
