//! The spine in curves, and the feet in turns on the spot.

use sinew::glam::{DVec3, Vec3};

use crate::animal::{animal, build};
use crate::outing::{Host, Outing, floor};

#[test]
fn the_spine_lies_along_a_curve_up_to_its_limit() {
    let animal = animal(3, true);
    for (radius, limit) in [(4.0_f32, 40.0_f32), (-4.0, 40.0), (1.5, 20.0)] {
        let (mut outing, mut rig) = (Outing::new(&animal, &[floor()], Host::BuiltIn), animal.rig.clone());
        rig["bend"]["max_deg"] = limit.into();
        outing.world.add_component(outing.object, build(&rig).unwrap()).unwrap();
        outing.yaw_rate = outing.speed / radius;
        outing.run(3.0).check_footing(16);
        let [hips, chest] = [1, 5].map(|it| outing.world.joint_in_world(outing.object, it).unwrap().rotation * Vec3::Z);
        let (bent, wanted) = (hips.cross(chest).y.asin().to_degrees(), (1.75 / radius).to_degrees().min(limit));
        assert!((bent - wanted).abs() < 0.5, "{bent} for {wanted}");
        let centre = outing.base().transform_point(Vec3::X * radius);
        let off = |joint: &DVec3| ((joint - centre).with_y(0.0).length() - f64::from(radius.abs())).abs();
        assert!(wanted == limit || outing.frames.last().unwrap()[1..9].iter().all(|it| off(it) < 0.02));
    }
}

#[test]
fn a_standing_animal_that_is_turned_or_pushed_steps_by_itself() {
    for (speed, yaw_rate) in [(0.0, 1.0), (0.3, 0.0), (-0.25, -0.5)] {
        let animal = animal(2, true);
        let mut outing = Outing::new(&animal, &[floor()], Host::BuiltIn);
        outing.stand();
        (outing.speed, outing.yaw_rate) = (speed, yaw_rate);
        outing.run(4.0);
        (outing.speed, outing.yaw_rate) = (0.0, 0.0);
        outing.run(2.0).check_footing(16);
        assert!(outing.top_speed(0) < 5.0, "{}", outing.top_speed(0));
        let (rest, last) = (animal.skeleton.rest_matrices(), outing.frames.last().unwrap());
        for &tip in &outing.tips {
            let home = outing.base().transform_point(rest[tip].w_axis.truncate());
            assert!(home.distance(last[tip]) < 0.09 && outing.gap(last[tip]).abs() < 1e-3);
        }
        let down = |frame: &Vec<DVec3>| outing.tips.iter().filter(|&&tip| outing.gap(frame[tip]) < 0.01).count();
        let unsteady = outing.frames.iter().filter(|frame| down(frame) < 2).count();
        assert!(unsteady < outing.frames.len() / 20, "{unsteady} frames at {speed} m/s and {yaw_rate} rad/s");
    }
}
