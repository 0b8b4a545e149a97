// One of Sinew's ragdolls as Bullet's bodies and constraints.

#pragma once

#include <memory>
#include <vector>

#include <btBulletDynamicsCommon.h>
#include <sinew.hpp>

// Bullet's usual solver, but for rows with a `cfm`, which it solves as soft constraints however soft they are.
class SoftRowSolver : public btSequentialImpulseConstraintSolver {
protected:
    void convertJoints(btTypedConstraint **joints, int count, const btContactSolverInfo &info) override;
};

// The three motors and the limits of a joint, and a hinge's two locks.
class Muscles : public btTypedConstraint {
public:
    Muscles(btRigidBody &body, btRigidBody &parent, const SinewBody &description);

    void getInfo1(btConstraintInfo1 *info) override;
    void getInfo2(btConstraintInfo2 *info) override;
    void setParam(int, btScalar, int) override {}
    btScalar getParam(int, int) const override { return 0; }

    SinewMotor motor{};

private:
    bool is_hinge_;
    btVector3 hinge_in_body_;
};

class BulletRagdoll {
public:
    BulletRagdoll(btDynamicsWorld &world, const std::vector<SinewBody> &descriptions);
    BulletRagdoll(const BulletRagdoll &) = delete;
    BulletRagdoll &operator=(const BulletRagdoll &) = delete;
    ~BulletRagdoll() { set_simulated(false); }

    // Before a step.
    void drive(const std::vector<SinewBodyDrive> &drives);
    // After it.
    void read(std::vector<SinewBodyState> &states) const;
    // How far the worst joint is pulled apart.
    float separation() const;

private:
    struct Part {
        SinewBody description;
        std::unique_ptr<btCollisionShape> shape;
        std::unique_ptr<btRigidBody> body;
        std::unique_ptr<btPoint2PointConstraint> socket;
        std::unique_ptr<Muscles> muscles;
    };

    void set_simulated(bool simulated);

    btDynamicsWorld &world_;
    std::vector<Part> parts_;
    bool simulated_ = false;
};
