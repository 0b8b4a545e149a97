//! The scenario through the Rust API.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::{Attachment, Goal, Library, ShapeSource, Solid, SolidShape, World, WorldSettings, WorldTransform};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Library::default();
    library.load_package(&std::fs::read(std::env::args().nth(1).ok_or("usage: scenario PACKAGE")?)?)?;
    let mut world = World::new(WorldSettings::default());

    let corners = [[-8.0, -0.5, -8.0], [-8.0, -0.5, 8.0], [8.0, 0.5, 8.0], [8.0, 0.5, -8.0]];
    let ramp = ShapeSource::Triangles { positions: corners.map(Vec3::from).into(), indices: vec![0, 1, 2, 0, 2, 3] };
    world.set_solid(Solid::new(1, &SolidShape::new("ramp", ramp)?, WorldTransform::IDENTITY))?;

    let start = WorldTransform::new(DVec3::new(1.0, 0.0, -2.0), Quat::from_xyzw(0.0, 0.28, 0.0, 0.96));
    let hero = world.create(&library.get("actor")?, start)?;
    world.add_component(hero, library.find("graph", "matching")?)?;
    world.add_component(hero, library.find("foot_placement", "feet")?)?;
    for (name, kind) in [("hair", "chains"), ("cloak", "cloth")] {
        let worn = world.create(&library.get(name)?, start)?;
        world.add_component(worn, library.find(kind, name)?)?;
        world.attach(worn, hero, Attachment::Skeleton)?;
    }

    for frame in 0..120 {
        let velocity = if frame < 60 { Vec3::new(1.0, 0.0, 2.0) } else { Vec3::new(-2.0, 0.0, 1.0) };
        world.set_goal(hero, &Goal::Velocity { velocity, facing: Vec3::ZERO })?;
        world.step(1.0 / 60.0)?;
        println!("{:016x}", world.state_hash()?);
    }
    Ok(())
}
