// Plays the scenario in glTF's axes and in an engine's side by side, and compares all that comes out.

#include <algorithm>
#include <vector>

#include "scenario.hpp"

namespace {

// The worst differences, in metres or as the distance between unit vectors.
struct Errors {
    double joints = 0, rotations = 0, probes = 0, rays = 0, vertices = 0;
};

void note(double &worst, double error) {
    expect(std::isfinite(error), "a result is not finite");
    worst = std::max(worst, std::abs(error));
}

double point_error(const Engine &engine, Vector ours, Vector theirs) {
    return length(engine.point(ours) - theirs) / engine.units_per_metre;
}

SinewWorldTransform locate(const Scenario &scenario, SinewObject object, uint32_t joint) {
    SinewWorldTransform place{};
    check(scenario.world.locate_joint(sinew::one(object), joint, sinew::one(place)));
    return place;
}

void compare_joints(const Scenario &ours, const Scenario &theirs, SinewObject Scenario::*object, Errors &errors) {
    const Engine &engine = theirs.engine;
    SinewObjectInfo info{};
    check(ours.world.get_info(ours.*object, info));
    for (uint32_t joint = 0; joint < info.joint_count; ++joint) {
        const SinewWorldTransform our = locate(ours, ours.*object, joint),
                                  their = locate(theirs, theirs.*object, joint);
        note(errors.joints, point_error(engine, our.position, their.position));
        for (const Vector &axis : {gltf.up, gltf.forward}) {
            const Vector turned = rotate(their.rotation, engine.direction(axis));
            note(errors.rotations, length(engine.direction(rotate(our.rotation, axis)) - turned));
        }
    }
}

std::vector<SinewSceneQuery> probes_of(const Scenario &scenario) {
    std::vector<SinewSceneQuery> all;
    check(scenario.world.get_scene_queries(sinew::grow(all)));
    return all;
}

// Casts a foot's probe again, and compares the hit with the ramp's own equation.
void check_ray(const Scenario &scenario, const SinewSceneQuery &query, Errors &errors) {
    const Engine &engine = scenario.engine;
    SinewSceneAnswer answer{};
    check(scenario.world.cast(sinew::one(query), sinew::one(answer)));
    expect(answer.hit != 0, "a foot's probe missed the ramp");
    const Vector normal = engine.direction(Vector(-1, 16, 0) * (1 / std::sqrt(257.0)));
    const double distance = -dot(query.origin, normal) / dot(query.direction, normal);
    const Vector point = Vector(query.origin) + Vector(query.direction) * distance;
    note(errors.rays, length(point - answer.position) / engine.units_per_metre);
    note(errors.rays, (distance - answer.distance) / engine.units_per_metre);
    note(errors.rays, length(normal - answer.normal));
}

size_t compare_probes(const Scenario &ours, const Scenario &theirs, Errors &errors) {
    const Engine &engine = theirs.engine;
    const auto our = probes_of(ours), their = probes_of(theirs);
    expect(our.size() == their.size(), "the feet asked other questions");
    for (size_t index = 0; index < our.size(); ++index) {
        note(errors.probes, point_error(engine, our[index].origin, their[index].origin));
        note(errors.probes, length(engine.direction(our[index].direction) - their[index].direction));
        note(errors.probes, our[index].distance - their[index].distance / engine.units_per_metre);
        check_ray(theirs, their[index], errors);
    }
    return our.size();
}

struct Surface {
    std::vector<SinewVec3> positions, normals;
    std::vector<uint32_t> indices;

    // `deformed` is the mesh itself, or the cloth that it is made from.
    Surface(const Scenario &scenario, SinewObject object, SinewAsset mesh, SinewAsset deformed) {
        SinewMeshInfo info{};
        check(sinew::get_mesh_info(mesh, info));
        positions.resize(info.vertex_count);
        normals.resize(info.vertex_count);
        indices.resize(info.index_count);
        uint32_t count = 0;
        check(sinew_asset_get_array(mesh, SINEW_ARRAY_INDICES, 0, scenario.engine.axes, indices.data(),
                                    info.index_count, 0, &count));
        auto desc = sinew::defaults(sinew_deform_desc_init);
        desc.vertex_count = info.vertex_count;
        desc.positions = positions.data();
        desc.normals = normals.data();
        check(scenario.world.deform(object, deformed, desc));
    }

    // The share of triangles whose front, by the engine's rule, is on the side of their normals.
    double share_facing_out(const Engine &engine) const {
        double facing = 0;
        for (size_t first = 0; first < indices.size(); first += 3) {
            const uint32_t a = indices[first], b = indices[first + 1], c = indices[first + 2];
            const Vector normal = Vector(normals[a]) + normals[b] + normals[c];
            facing += dot(engine.face_normal(positions[a], positions[b], positions[c]), normal) > 0 ? 3 : 0;
        }
        return facing / double(indices.size());
    }
};

// Returns the share of triangles that face outward.
double compare_surfaces(const Scenario &ours, const Scenario &theirs, SinewObject Scenario::*object, SinewAsset mesh,
                        SinewAsset deformed, Errors &errors) {
    const Engine &engine = theirs.engine;
    const Surface our(ours, ours.*object, mesh, deformed), their(theirs, theirs.*object, mesh, deformed);
    for (size_t vertex = 0; vertex < our.positions.size(); ++vertex) {
        note(errors.vertices, point_error(engine, our.positions[vertex], their.positions[vertex]));
        note(errors.vertices, length(engine.direction(our.normals[vertex]) - their.normals[vertex]));
    }
    return their.share_facing_out(engine);
}

// The stick ended up pointing to the right and a little ahead, and the ramp lies under the feet.
void check_outcome(const Scenario &scenario) {
    const Engine &engine = scenario.engine;
    SinewWorldTransform base{};
    check(scenario.world.get_bases(sinew::one(scenario.hero), sinew::one(base)));
    const Vector moved = Vector(base.position) - engine.point({1, 0, -2});
    expect(dot(moved, engine.forward) > engine.units_per_metre, "it has not walked ahead");
    expect(dot(rotate(base.rotation, engine.forward), engine.right) > 0.3, "it has not turned to its right");
}

bool agrees(const Engine &engine) {
    const Scenario ours(gltf), theirs(engine);
    const SinewAsset body = find("mesh", "actor/body"), cloth = find("cloth", "cloak");
    check(ours.world.add_component(ours.hero, body));
    check(theirs.world.add_component(theirs.hero, body));
    Errors errors;
    size_t probes = 0;
    for (int frame = 0; frame < frame_count; ++frame) {
        ours.play(frame);
        theirs.play(frame);
        compare_joints(ours, theirs, &Scenario::hero, errors);
        compare_joints(ours, theirs, &Scenario::hair, errors);
        probes += compare_probes(ours, theirs, errors);
    }
    expect(probes >= frame_count, "the feet did not probe the ground");
    check_outcome(theirs);

    sinew::Asset sheet;
    check(sinew::create_cloth_mesh(cloth, sheet));
    const double facing = std::min(compare_surfaces(ours, theirs, &Scenario::hero, body, body, errors),
                                   compare_surfaces(ours, theirs, &Scenario::cloak, sheet, cloth, errors));
    std::printf("%s: joints %.1e, rotations %.1e, %zu probes %.1e, ray hits %.1e, vertices %.1e, facing out %.1f%%\n",
                engine.name, errors.joints, errors.rotations, probes, errors.probes, errors.rays, errors.vertices,
                100 * facing);
    // Skinning and folds turn a few triangles over, in any axes.
    return facing > 0.95 &&
           std::max({errors.joints, errors.rotations, errors.probes, errors.rays, errors.vertices}) < 1e-4;
}

} // namespace

int main(int argc, char **argv) {
    expect(argc == 2, "usage: axes PACKAGE");
    const sinew::Asset file = load_package(argv[1]);
    const bool results[] = {agrees(gltf), agrees(unity), agrees(unreal)};
    expect(std::count(std::begin(results), std::end(results), false) == 0, "a preset gave another motion");
}
