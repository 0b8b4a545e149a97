// One Jolt soft body and some kinematic capsules, on one thread.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

struct Link {
    uint32 from, to;
    float compliance;
};

// The first `side` particles are the pins.
struct Setup {
    const Float3 *particles;
    const Link *links;
    const Float3 *capsules;
    uint32 side, link_count, capsule_count, steps, tethers;
    float capsule_radius, capsule_half_length, thickness, friction, drag;
};

namespace {

constexpr ObjectLayer cloth_layer = 0, capsule_layer = 1;

Ref<SoftBodySharedSettings> weave(const Setup &setup) {
    Ref<SoftBodySharedSettings> shared = new SoftBodySharedSettings;
    for (uint32 index = 0; index < setup.side * setup.side; ++index) {
        shared->mVertices.emplace_back(setup.particles[index], Float3(0, 0, 0), index < setup.side ? 0.0F : 1.0F);
        if (setup.tethers != 0 && index >= setup.side) {
            shared->mLRAConstraints.emplace_back(index % setup.side, index, 0.0F);
        }
    }
    for (const Link *link = setup.links; link < setup.links + setup.link_count; ++link) {
        shared->mEdgeConstraints.emplace_back(link->from, link->to, link->compliance);
    }
    shared->mVertexRadius = setup.thickness;
    shared->CalculateEdgeLengths();
    shared->CalculateLRALengths();
    shared->Optimize();
    return shared;
}

} // namespace

struct Scene {
    TempAllocatorImpl memory{1 << 22};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    BroadPhaseLayerInterfaceTable layers{2, 1};
    ObjectVsBroadPhaseLayerFilter any_layer;
    ObjectLayerPairFilterTable pairs{2};
    PhysicsSystem system;
    Array<BodyID> capsules;
    SoftBodyMotionProperties *cloth = nullptr;
    uint32 pins = 0;
};

extern "C" Scene *jolt_create(const Setup *setup) {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    auto *scene = new Scene;
    scene->pairs.EnableCollision(cloth_layer, capsule_layer);
    scene->system.Init(64, 0, 64, 64, scene->layers, scene->any_layer, scene->pairs);
    BodyInterface &bodies = scene->system.GetBodyInterfaceNoLock();
    for (uint32 index = 0; index < setup->capsule_count; ++index) {
        BodyCreationSettings capsule(new CapsuleShape(setup->capsule_half_length, setup->capsule_radius),
                                     RVec3(setup->capsules[index]), Quat::sIdentity(), EMotionType::Kinematic,
                                     capsule_layer);
        capsule.mFriction = setup->friction;
        capsule.mAllowSleeping = false;
        scene->capsules.push_back(bodies.CreateAndAddBody(capsule, EActivation::Activate));
    }
    SoftBodyCreationSettings cloth(weave(*setup), RVec3::sZero(), Quat::sIdentity(), cloth_layer);
    cloth.mNumIterations = setup->steps;
    cloth.mLinearDamping = setup->drag;
    cloth.mFriction = setup->friction;
    cloth.mUpdatePosition = false;
    cloth.mAllowSleeping = false;
    Body *body = bodies.CreateSoftBody(cloth);
    bodies.AddBody(body->GetID(), EActivation::Activate);
    scene->cloth = static_cast<SoftBodyMotionProperties *>(body->GetMotionProperties());
    scene->pins = setup->side;
    scene->system.OptimizeBroadPhase();
    return scene;
}

extern "C" void jolt_step(Scene *scene, const Float3 *pin_velocity, const Float3 *capsules, float dt) {
    for (uint32 pin = 0; pin < scene->pins; ++pin) {
        scene->cloth->GetVertex(pin).mVelocity = Vec3(*pin_velocity);
    }
    for (const BodyID &capsule : scene->capsules) {
        scene->system.GetBodyInterfaceNoLock().MoveKinematic(capsule, RVec3(*capsules++), Quat::sIdentity(), dt);
    }
    scene->system.Update(dt, 1, &scene->memory, &scene->jobs);
}

extern "C" void jolt_read(const Scene *scene, Float3 *particles) {
    for (const SoftBodyVertex &vertex : scene->cloth->GetVertices()) {
        vertex.mPosition.StoreFloat3(particles++);
    }
}

extern "C" void jolt_destroy(Scene *scene) { delete scene; }
