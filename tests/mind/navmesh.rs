//! Baking, searching and cooking navmeshes.

use sinew::cook::Package;
use sinew::glam::{Vec3, Vec3Swizzles};
use sinew::*;

use crate::yard::Level;

const ENDS: [Vec3; 2] = [Vec3::new(0.0, 0.0, -4.0), Vec3::new(0.0, 0.0, 4.0)];

fn length(path: &[Vec3]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

fn points(path: &[Vec3]) -> impl Iterator<Item = Vec3> {
    path.windows(2).flat_map(|leg| (0..=40_u8).map(|step| leg[0].lerp(leg[1], f32::from(step) / 40.0)))
}

#[test]
fn a_path_leads_only_where_the_body_fits_in_width_and_height() {
    let level = Level::divided(1.0);
    let way = |width, height| level.bake(width, height).find_path(ENDS[0], ENDS[1], 0.2);
    assert!(length(&way(0.25, 0.8).unwrap()) < 8.05, "a slim body takes the gap");
    let detour = way(0.6, 0.8).unwrap();
    assert!(points(&detour).any(|point| point.distance(Vec3::X * -5.0) < 0.7), "a wide one takes the door");
    assert!(length(&detour) < 13.2, "{detour:?}");
    assert_eq!(way(0.6, 1.1), None, "a tall one has no way");
    assert_eq!(way(1.7, 0.8), None, "nor has one that is wider than the door");
}

#[test]
fn steps_are_climbed_up_to_the_limit() {
    for (rise, climbed) in [(0.15, true), (0.3, false)] {
        let navmesh = Level::floor(5.0).with([-5.0, 0.0, 0.0], [5.0, rise, 5.0]).bake(0.6, 0.8);
        let path = navmesh.find_path(ENDS[0], ENDS[1].with_y(rise), 0.2);
        assert_eq!(path.is_some(), climbed);
        assert!(path.is_none_or(|path| (path.last().unwrap().y - rise).abs() < 0.08));
    }
}

#[test]
fn a_stair_counts_as_steep_as_it_climbs() {
    for (run, climbed) in [(0.3, true), (0.15, false)] {
        let stair = |level: Level, step: u8| {
            level.with([-5.0, 0.0, f32::from(step - 1) * run], [5.0, f32::from(step) * 0.16, 5.0])
        };
        let navmesh = (1..=10).fold(Level::floor(5.0), stair).bake(0.6, 0.8);
        assert_eq!(navmesh.find_path(ENDS[0], ENDS[1].with_y(1.6), 0.2).is_some(), climbed);
    }
}

#[test]
fn paths_among_scattered_pillars_keep_clear_and_are_taut() {
    let random = &mut Random::new(3);
    let mut point = |reach: f32| Vec3::new(random.between(-reach, reach), 0.0, random.between(-reach, reach));
    let pillar = |level: Level, at: Vec3| level.with([at.x, 0.0, at.z], [at.x + 0.5, 2.0, at.z + 0.9]);
    let level = (0..25).map(|_| point(7.0)).fold(Level::floor(8.0), pillar);
    let (navmesh, mut found, mut stretch) = (level.bake(0.6, 0.8), 0, 0.0);
    for _ in 0..200 {
        let Some(path) = navmesh.find_path(point(7.0), point(7.0), 0.1) else { continue };
        assert!(points(&path).all(|point| level.clearance(point) > 0.3), "{path:?}");
        assert!(path[1..path.len() - 1].iter().all(|&corner| level.clearance(corner) < 0.75), "{path:?}");
        stretch += length(&path) / path[0].xz().distance(path[path.len() - 1].xz());
        found += 1;
    }
    assert!(found > 80 && stretch / (found as f32) < 1.15, "{found} paths, {stretch}");
}

const ROOM: &str =
    "# a floor\nmtllib none.mtl\nv -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nvn 0 1 0\nf 1//1 2//1 -2 4/1/1\n";

fn obj(text: &str) -> Result<import::Model> {
    import::from_bytes(text.as_bytes(), &import::Options::default())
}

#[test]
fn an_obj_level_is_baked_from_json_and_survives_a_package() {
    let library: Library = obj(ROOM).unwrap().assets(&ClipSettings::default()).unwrap().into_iter().collect();
    let json = br#"{"kind": "navmesh", "version": 1, "model": "model", "width": 0.6, "height": 1}"#;
    let baked = library.load_json("room.json", json).unwrap();
    let mut package = Package::default();
    package.add(&baked);
    let loaded = Library::new().load_package(&package.to_bytes().unwrap()).unwrap().remove(0);
    assert_eq!(loaded.content_hash(), baked.content_hash());
    let path = loaded.get::<Navmesh>().unwrap().find_path(Vec3::X * -3.0, Vec3::X * 3.0, 0.1).unwrap();
    assert!(path.len() == 2 && path.iter().all(|point| point.y.abs() < 0.05), "{path:?}");
}

#[test]
fn obj_files_read_alike_however_they_are_saved_and_mistakes_name_their_line() {
    let positions = |text: &str| obj(text).unwrap().meshes[0].mesh.source().positions.clone();
    for other in [ROOM.replace('\n', "\r\n"), ROOM.replace('\n', "\r"), format!("\u{feff}{}", ROOM.replace(' ', "\t"))]
    {
        assert_eq!(positions(&other), positions(ROOM));
    }
    for (text, words) in [
        ("v 0 0 0\nv 1 0,5 0", "line 2: \"0,5\" is not a number"),
        ("v 0 0", "line 1: a vertex needs three numbers"),
        ("v 0 nan 0", "not finite"),
        ("v 0 0 0\nf 1 1 2", "line 2: \"2\" is none of the 1 vertices"),
        ("v 0 0 0\nf 1 0 1", "\"0\" is none"),
        ("v 0 0 0\nf 1 1", "three corners"),
        ("v 0 0 0", "no faces"),
    ] {
        let message = obj(text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_real_levels_bake_and_the_dungeon_can_be_crossed() {
    let Some(data) = crate::common::data_dir() else { return };
    let bake = |file: &str| {
        let model = import::load(data.join("levels").join(file), &import::Options::default()).unwrap();
        let (source, mut settings) = (model.meshes[0].mesh.source(), NavmeshSettings::new(1.2, 2.0));
        (settings.cell, settings.step) = (0.3, 0.9);
        Navmesh::bake(file, &source.positions, &source.indices, &settings).unwrap()
    };
    assert!(bake("nav_test.obj").polygon_count() > 50);
    // At this size of cell, every outline of this level crosses itself.
    let model = import::load(data.join("levels/nav_test.obj"), &import::Options::default()).unwrap();
    let (source, mut settings) = (model.meshes[0].mesh.source(), NavmeshSettings::new(0.5, 0.7));
    settings.cell = 0.25;
    assert!(Navmesh::bake("small", &source.positions, &source.indices, &settings).unwrap().polygon_count() > 50);
    let path = bake("dungeon.obj").find_path(Vec3::X * -12.0, Vec3::new(19.0, 15.0, -68.0), 1.0).unwrap();
    assert!((85.0..95.0).contains(&length(&path)), "{}", length(&path));
}
