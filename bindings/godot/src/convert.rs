//! Godot's values and Sinew's. Their axes and units are the same.
//!
//! Arithmetic is left to glam, since Godot's own asserts on rotations that are not unit.

use godot::prelude::*;
use sinew::glam::{DVec3, Mat4, Quat, Vec3};
use sinew::{Transform, Value, WorldTransform};

use crate::invalid;

pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn position(point: Vector3) -> DVec3 {
    vec3(point).as_dvec3()
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn quaternion(rotation: Quat) -> Quaternion {
    Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub fn quat(rotation: Quaternion) -> Quat {
    Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub fn mat4(Transform3D { basis, origin }: Transform3D) -> Mat4 {
    let [x, y, z] = basis.to_cols().map(|axis| vec3(axis).extend(0.0));
    Mat4::from_cols(x, y, z, vec3(origin).extend(1.0))
}

pub fn transform3d(matrix: Mat4) -> Transform3D {
    let [x, y, z, origin] = [0, 1, 2, 3].map(|column| vector3(matrix.col(column).truncate()));
    Transform3D::from_cols(x, y, z, origin)
}

/// The place of a matrix, at scale 1.
pub fn rigid(matrix: &Mat4) -> WorldTransform {
    let Transform { translation, rotation, .. } = Transform::from_matrix(matrix);
    WorldTransform::new(translation.as_dvec3(), rotation)
}

pub fn base(matrix: &Mat4) -> sinew::Result<WorldTransform> {
    let Transform { translation, rotation, scale } = Transform::from_matrix(matrix);
    let is_even = scale.min_element() > 0.99 * scale.max_element();
    if !is_even {
        return Err(invalid(format!("the skeleton's global scale is {scale}, but must be uniform and above 0")));
    }
    Ok(WorldTransform { position: translation.as_dvec3(), rotation, scale: scale.y })
}

pub fn value(variant: &Variant) -> sinew::Result<Value> {
    match variant.get_type() {
        VariantType::BOOL => Ok(Value::Bool(variant.booleanize())),
        VariantType::FLOAT => Ok(Value::Float(variant.to::<f64>() as f32)),
        VariantType::INT => variant.try_to().map(Value::Int).map_err(|_| invalid(format!("{variant} is too large"))),
        VariantType::STRING | VariantType::STRING_NAME => Ok(Value::from(variant.stringify().to_string().as_str())),
        other => Err(invalid(format!("a parameter is a bool, an int, a float or a string, but this is {other:?}"))),
    }
}
