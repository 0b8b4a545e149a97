//! A body's joint, as rapier takes it.

use rapier3d::dynamics::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointLimits, JointMotor, MotorModel, SpringCoefficients,
};
use rapier3d::math::Pose;
use rapier3d::pipeline::PhysicsWorld;

use super::limits::portable;
use crate::ragdoll::body::Body;
use crate::ragdoll::doll::Link;

/// The natural frequency of a joint's locks and limits.
const JOINT_HERTZ: f32 = 1000.0;
/// The radians a second that an impact may add to a joint within a step.
const JOLT: f32 = 20.0;
const ANGULAR: [JointAxesMask; 3] = [JointAxesMask::ANG_X, JointAxesMask::ANG_Y, JointAxesMask::ANG_Z];

pub(super) fn joint(body: &Body, parent: &Link, own: &Link, seconds: f32, substep: f32) -> GenericJoint {
    let (motor, is_hinge) = (&own.motor, body.limits.is_hinge);
    let mut joint = GenericJoint::new(if is_hinge {
        JointAxesMask::LOCKED_REVOLUTE_AXES
    } else {
        JointAxesMask::LOCKED_SPHERICAL_AXES
    });
    let in_body = if is_hinge { body.limits.in_body } else { own.motion.rotation.conjugate() * motor.axes };
    joint.local_frame1 = Pose::from_parts(body.parent_anchor, parent.motion.rotation.conjugate() * motor.axes);
    joint.local_frame2 = Pose::from_parts(body.anchor, in_body);
    joint.softness = SpringCoefficients::new(JOINT_HERTZ, 1.0);
    let speed = motor.axes.conjugate() * (own.motion.spin - parent.motion.spin);
    for axis in 0..if is_hinge { 1 } else { 3 } {
        let [limit_force, motor_force] = own.forces.angular[axis];
        if motor.max_torque[axis] > 0.0 {
            joint.motor_axes |= ANGULAR[axis];
            joint.motors[3 + axis] = JointMotor {
                target_pos: motor.error[axis],
                target_vel: motor.spin[axis],
                stiffness: motor.stiffness,
                damping: motor.damping,
                max_force: motor.max_torque[axis],
                impulse: motor_force.max(-motor.max_torque[axis]).min(motor.max_torque[axis]) * substep,
                model: MotorModel::ForceBased,
            };
        }
        // A limit that is out of reach in this step would only cost time.
        let (min, max) = (motor.to_lowest[axis], motor.to_highest[axis]);
        if max.min(-min) < (JOLT + speed[axis].abs()) * seconds {
            joint.limit_axes |= ANGULAR[axis];
            let holds = max.min(-min) <= 0.0;
            let (min, max) = portable(min, max);
            joint.limits[3 + axis] = JointLimits { min, max, impulse: if holds { limit_force * substep } else { 0.0 } };
        }
    }
    joint
}

pub(super) fn warm(world: &mut PhysicsWorld, handle: ImpulseJointHandle, link: &Link, substep: f32) {
    if let Some(joint) = world.impulse_joints.get_mut(handle, false) {
        (0..6).for_each(|axis| joint.impulses[axis] = link.forces.locked[axis] * substep);
    }
}

pub(super) fn remember(world: &PhysicsWorld, handle: ImpulseJointHandle, link: &mut Link, substep: f32) {
    if let Some(joint) = world.impulse_joints.get(handle) {
        let GenericJoint { limits, motors, .. } = &joint.data;
        link.forces.locked = std::array::from_fn(|axis| joint.impulses[axis] / substep);
        link.forces.angular = [3, 4, 5].map(|axis| [limits[axis].impulse / substep, motors[axis].impulse / substep]);
    }
}
