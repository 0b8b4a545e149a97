#include "bullet_ragdoll.hpp"

#include <algorithm>

namespace {

// The share of a limit's or a hinge's error that a step removes.
constexpr btScalar correction = 0.3F;

btVector3 to_bullet(SinewVec3 vector) { return {vector.x, vector.y, vector.z}; }
btQuaternion to_bullet(SinewQuat turn) { return {turn.x, turn.y, turn.z, turn.w}; }
SinewVec3 to_sinew(const btVector3 &vector) { return {vector.x(), vector.y(), vector.z()}; }

std::unique_ptr<btCollisionShape> make_shape(const SinewBody &body) {
    if (body.radius > 0) {
        return std::make_unique<btCapsuleShape>(body.radius, 2 * body.half_length);
    }
    return std::make_unique<btBoxShape>(to_bullet(body.half_size));
}

void place(btRigidBody &body, const SinewBodyState &state) {
    const SinewPosition at = state.position;
    const btVector3 position(static_cast<btScalar>(at.x), static_cast<btScalar>(at.y), static_cast<btScalar>(at.z));
    body.setCenterOfMassTransform(btTransform(to_bullet(state.rotation), position));
    body.setLinearVelocity(to_bullet(state.velocity));
    body.setAngularVelocity(to_bullet(state.spin));
}

} // namespace

void SoftRowSolver::convertJoints(btTypedConstraint **joints, int count, const btContactSolverInfo &info) {
    btSequentialImpulseConstraintSolver::convertJoints(joints, count, info);
    for (int index = 0; index < m_tmpSolverNonContactConstraintPool.size(); ++index) {
        btSolverConstraint &row = m_tmpSolverNonContactConstraintPool[index];
        const btScalar share = 1 / (1 + row.m_cfm * row.m_jacDiagABInv);
        row.m_rhs *= share;
        row.m_jacDiagABInv *= share;
        row.m_cfm *= row.m_jacDiagABInv;
    }
}

Muscles::Muscles(btRigidBody &body, btRigidBody &parent, const SinewBody &description)
    : btTypedConstraint(MAX_CONSTRAINT_TYPE, body, parent), is_hinge_(description.hinge != 0),
      hinge_in_body_(quatRotate(to_bullet(description.anchor.rotation), {1, 0, 0})) {}

void Muscles::getInfo1(btConstraintInfo1 *info) {
    info->m_numConstraintRows = is_hinge_ ? 4 : 6;
    info->nub = 0;
}

void Muscles::getInfo2(btConstraintInfo2 *info) {
    int row = 0;
    // Each row asks for a speed about an axis, with an impulse between two bounds.
    const auto add_row = [&](const btVector3 &axis, btScalar speed, btScalar softness, btScalar low, btScalar high) {
        for (int part = 0; part < 3; ++part) {
            info->m_J1angularAxis[row + part] = axis[part];
            info->m_J2angularAxis[row + part] = -axis[part];
        }
        info->m_constraintError[row] = speed;
        info->cfm[row] = softness;
        info->m_lowerLimit[row] = low;
        info->m_upperLimit[row] = high;
        row += info->rowskip;
    };
    const btMatrix3x3 axes(to_bullet(motor.axes));
    const btScalar seconds = 1 / info->fps;
    // A spring and a damper, stepped implicitly, are a soft constraint on the speed.
    const btScalar firmness = motor.damping + seconds * motor.stiffness;
    const btVector3 speeds =
        (to_bullet(motor.error) * motor.stiffness + to_bullet(motor.spin) * motor.damping) / firmness;
    const btVector3 off_hinge = (m_rbA.getWorldTransform().getBasis() * hinge_in_body_).cross(axes.getColumn(0));
    for (int index = 0; index < 3; ++index) {
        const btVector3 axis = axes.getColumn(index);
        if (is_hinge_ && index > 0) {
            add_row(axis, correction * info->fps * off_hinge.dot(axis), 0, -SIMD_INFINITY, SIMD_INFINITY);
            continue;
        }
        const btScalar most = to_bullet(motor.max_torque)[index] * seconds;
        add_row(axis, speeds[index], 1 / (seconds * firmness), -most, most);
        // The nearer limit may be reached in this step, but not passed.
        const btScalar below = -to_bullet(motor.to_lowest)[index];
        const btScalar above = to_bullet(motor.to_highest)[index];
        const btScalar room = std::min(below, above);
        add_row(below < above ? axis : -axis, -room * info->fps * (room < 0 ? correction : 1), 0, 0, SIMD_INFINITY);
    }
}

BulletRagdoll::BulletRagdoll(btDynamicsWorld &world, const std::vector<SinewBody> &descriptions) : world_(world) {
    for (const SinewBody &description : descriptions) {
        Part part{description, make_shape(description), nullptr, nullptr, nullptr};
        part.body =
            std::make_unique<btRigidBody>(description.mass, nullptr, part.shape.get(), to_bullet(description.inertia));
        part.body->setFriction(description.friction);
        part.body->setActivationState(DISABLE_DEACTIVATION);
        part.body->setUserPointer(this);
        for (size_t other = 0; other < parts_.size(); ++other) {
            if (((description.ignores >> other) & 1U) != 0) {
                part.body->setIgnoreCollisionCheck(parts_[other].body.get(), true);
                parts_[other].body->setIgnoreCollisionCheck(part.body.get(), true);
            }
        }
        if (description.parent >= 0) {
            btRigidBody &parent = *parts_[description.parent].body;
            part.socket =
                std::make_unique<btPoint2PointConstraint>(*part.body, parent, to_bullet(description.anchor.translation),
                                                          to_bullet(description.anchor_in_parent.translation));
            part.muscles = std::make_unique<Muscles>(*part.body, parent, description);
        }
        parts_.push_back(std::move(part));
    }
}

void BulletRagdoll::set_simulated(bool simulated) {
    if (std::exchange(simulated_, simulated) == simulated) {
        return;
    }
    for (const Part &part : parts_) {
        simulated ? world_.addRigidBody(part.body.get()) : world_.removeRigidBody(part.body.get());
        if (part.socket) {
            simulated ? world_.addConstraint(part.muscles.get()) : world_.removeConstraint(part.muscles.get());
            simulated ? world_.addConstraint(part.socket.get()) : world_.removeConstraint(part.socket.get());
        }
    }
}

void BulletRagdoll::drive(const std::vector<SinewBodyDrive> &drives) {
    set_simulated(drives[0].mode != SINEW_BODY_MODE_OFF);
    for (size_t index = 0; simulated_ && index < parts_.size(); ++index) {
        const Part &part = parts_[index];
        const SinewBodyDrive &drive = drives[index];
        const bool dynamic = drive.mode == SINEW_BODY_MODE_DYNAMIC;
        // A body that no force can move keeps the velocity that it is given, as a kinematic one does.
        const btVector3 freedom = btVector3(1, 1, 1) * (dynamic ? 1.0F : 0.0F);
        part.body->setLinearFactor(freedom);
        part.body->setAngularFactor(freedom);
        part.body->setMassProps(dynamic ? part.description.mass : 1e9F,
                                dynamic ? to_bullet(part.description.inertia) : btVector3(1e9F, 1e9F, 1e9F));
        part.body->updateInertiaTensor();
        if (drive.reset != 0) {
            place(*part.body, drive.state);
        }
        if (part.socket) {
            part.socket->setEnabled(dynamic);
            part.muscles->setEnabled(dynamic);
            part.muscles->motor = drive.motor;
        }
    }
}

void BulletRagdoll::read(std::vector<SinewBodyState> &states) const {
    states.resize(parts_.size());
    for (size_t index = 0; index < parts_.size(); ++index) {
        const btRigidBody &body = *parts_[index].body;
        const btVector3 at = body.getCenterOfMassPosition();
        const btQuaternion turn = body.getOrientation();
        states[index] = {};
        states[index].position = {at.x(), at.y(), at.z()};
        states[index].rotation = {turn.x(), turn.y(), turn.z(), turn.w()};
        states[index].velocity = to_sinew(body.getLinearVelocity());
        states[index].spin = to_sinew(body.getAngularVelocity());
    }
    btDispatcher &dispatcher = *world_.getDispatcher();
    for (int pair = 0; pair < dispatcher.getNumManifolds(); ++pair) {
        const btPersistentManifold &contacts = *dispatcher.getManifoldByIndexInternal(pair);
        bool pressed = false;
        for (int point = 0; point < contacts.getNumContacts(); ++point) {
            pressed = pressed || contacts.getContactPoint(point).getAppliedImpulse() > 0;
        }
        if (pressed && contacts.getBody0()->getUserPointer() != contacts.getBody1()->getUserPointer()) {
            for (size_t index = 0; index < parts_.size(); ++index) {
                const btCollisionObject *body = parts_[index].body.get();
                states[index].touching |= body == contacts.getBody0() || body == contacts.getBody1() ? 1U : 0U;
            }
        }
    }
}

float BulletRagdoll::separation() const {
    float worst = 0;
    for (const Part &part : parts_) {
        if (simulated_ && part.socket && part.socket->isEnabled()) {
            const btVector3 own = part.body->getWorldTransform() * part.socket->getPivotInA();
            const btVector3 parents = part.socket->getRigidBodyB().getWorldTransform() * part.socket->getPivotInB();
            worst = std::max(worst, own.distance(parents));
        }
    }
    return worst;
}
