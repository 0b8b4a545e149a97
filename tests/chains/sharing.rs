//! Which shapes an object sees.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::rigs::*;

const RIDES: Attachment = Attachment::Base { offset: WorldTransform::IDENTITY };

fn seen(world: &World, object: Object) -> Vec<SharedCollider> {
    let mut shapes = Vec::new();
    world.colliders(object, &mut shapes).unwrap();
    shapes
}

/// A body, and a top whose flap hangs 6 cm from a leg's axis.
struct Dressed {
    world: World,
    library: Library,
    table: Asset,
    body: Object,
}

impl Dressed {
    fn new(lower_body: Value) -> Self {
        let (library, mut world) = (Library::new(), World::default());
        let table =
            load(&library, "tag_table", "parts", json!({"tags": ["legs", "head"], "groups": {"lower": lower_body}}));
        let skeleton = Skeleton::new("body", rope().joints()[..1].to_vec(), None).unwrap();
        let body = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
        [skeleton, rope()].iter().for_each(|skeleton| library.insert(skeleton));
        let dressed = Self { world, library, table, body };
        dressed.world.add_component(body, dressed.legs("base", 0, 0.1)).unwrap();
        dressed
    }

    fn legs(&self, name: &str, priority: i32, radius: f32) -> Asset {
        let leg =
            json!({"tag": "legs", "capsule": {"from": [-0.06, 1.5, -1], "to": [-0.06, 1.5, 1], "radius": radius}});
        let head = json!({"tag": "head", "joint": "head", "sphere": {"radius": 0.1}});
        let shapes = if name == "base" { json!([leg, head]) } else { json!([leg]) };
        load(&self.library, "colliders", name, json!({"tag_table": "parts", "priority": priority, "shapes": shapes}))
    }

    fn flap(&self, name: &str) -> Asset {
        let collide = json!({"tag_table": "parts", "groups": ["lower"]});
        let set =
            json!({"strands": [{"joints": ["s0", "s5"]}], "bones": {"radius": 0, "damping": 20}, "collide": collide});
        load(&self.library, "chains", name, json!({"sets": [set]}))
    }

    fn wear(&mut self, components: &[Asset]) -> Object {
        let worn = self.world.create(&rope(), WorldTransform::IDENTITY).unwrap();
        components.iter().for_each(|component| self.world.add_component(worn, component).unwrap());
        self.world.attach(worn, self.body, Attachment::Skeleton).unwrap();
        worn
    }

    /// How far a flap's end comes to rest from the leg's axis.
    fn gap(&mut self, top: Object, frames: usize) -> f64 {
        (0..frames).for_each(|_| self.world.step(FRAME).unwrap());
        self.world.joint_in_world(top, 6).unwrap().position.distance(DVec3::new(-0.06, 1.5, 0.0))
    }
}

fn empty() -> Asset {
    Colliders::empty().unwrap().into()
}

#[test]
fn a_flap_collides_with_the_trousers_alone_and_then_with_the_base() {
    let mut dressed = Dressed::new(json!(["legs"]));
    // These trousers are thinner than the base's legs, so the flap can only reach them if those are out of play.
    let (top, trousers) =
        (dressed.wear(&[empty(), dressed.flap("flap")]), dressed.wear(&[dressed.legs("trousers", 1, 0.08)]));
    assert!((dressed.gap(top, 60) - 0.08).abs() < 0.002);
    let winners =
        |dressed: &Dressed| Vec::from_iter(seen(&dressed.world, top).iter().map(|it| (it.owner, it.overridden_by)));
    assert_eq!(winners(&dressed), [(dressed.body, Some(trousers)), (dressed.body, None), (trousers, None)]);
    let told = dressed.world.explain(dressed.body).unwrap().pop().unwrap();
    assert!(told.detail.contains("won: head; overridden: legs by \"trousers\"") && told.weight == 0.5, "{told:?}");
    let mut lines = Vec::new();
    dressed.world.debug_lines(dressed.body, Overlay::Colliders.bit(), &mut lines).unwrap();
    assert_eq!(BTreeSet::from_iter(lines.iter().map(|line| line.color)).len(), 2);

    dressed.world.set_collider_priority(trousers, 0).unwrap();
    assert!(winners(&dressed).iter().all(|winner| winner.1.is_none()), "equal priorities keep all");
    dressed.world.set_collider_priority(trousers, 1).and(dressed.world.destroy(trousers)).unwrap();
    assert!((dressed.gap(top, 60) - 0.1).abs() < 0.002);
    dressed.wear(&[dressed.legs("bulky", 1, 0.15)]);
    assert!((dressed.gap(top, 60) - 0.15).abs() < 0.003);
    dressed.world.remove_component(top, empty()).unwrap();
    assert!((dressed.gap(top, 120) - 0.06).abs() < 0.002, "without a component it sees nothing");
}

#[test]
fn shapes_are_collected_again_only_when_the_family_changes() {
    let mut dressed = Dressed::new(json!(["legs"]));
    let stranger = dressed.world.create_prop(WorldTransform::IDENTITY).unwrap();
    let top = dressed.wear(&[empty(), dressed.flap("flap")]);
    let count = |dressed: &mut Dressed| {
        assert!(dressed.gap(top, 20) > 0.09);
        dressed.world.colliders(top, &mut Vec::new()).unwrap()
    };
    let first = count(&mut dressed);
    dressed.world.add_component(stranger, empty()).and(dressed.world.destroy(stranger)).unwrap();
    dressed.world.set_collider_priority(dressed.body, 0).unwrap();
    dressed.wear(&[]);
    assert_eq!(count(&mut dressed), first);
    dressed.world.set_collider_priority(dressed.body, 3).unwrap();
    dressed.wear(&[empty()]);
    assert_eq!(count(&mut dressed), first + 1);
}

#[test]
fn one_tag_edit_reaches_600_assets() {
    let mut dressed = Dressed::new(json!([]));
    let flaps: Vec<Asset> = (0..601).map(|index| dressed.flap(&format!("flap {index}"))).collect();
    let connector = empty();
    let mut tops: Vec<Object> =
        flaps[..600].iter().map(|flap| dressed.wear(&[connector.clone(), flap.clone()])).collect();
    dressed.gap(tops[0], 2);
    assert!(tops.iter().all(|&top| dressed.gap(top, 0) < 0.061));

    let edit = |groups: Value| {
        load(&dressed.library, "tag_table", "parts", json!({"tags": ["legs", "head"], "groups": groups}))
    };
    let (edited, broken) = (edit(json!({"lower": ["legs"]})), edit(json!({})));
    let refused = dressed.world.replace_assets(&[(dressed.table.clone(), broken)]).unwrap_err();
    assert!(refused.message().contains("no tag group \"lower\""), "{refused}");
    dressed.world.replace_assets(&[(dressed.table.clone(), edited)]).unwrap();
    // So does one that was built before the edit and is put on after it, and so does a snapshot.
    tops.push(dressed.wear(&[connector.clone(), flaps[600].clone()]));
    dressed.library.insert(connector);
    let snapshot = std::mem::take(&mut dressed.world).snapshot().unwrap();
    dressed.world.restore(&snapshot, &dressed.library).unwrap();
    dressed.gap(tops[0], 3);
    assert!(tops.iter().all(|&top| dressed.gap(top, 0) > 0.098));
}

#[test]
fn a_moving_ship_lends_its_shapes_to_characters_in_other_ranges() {
    let mut dressed = Dressed::new(json!(["legs"]));
    let top = dressed.wear(&[empty(), dressed.flap("flap")]);
    (0..8).for_each(|_| drop(dressed.world.create_prop(WorldTransform::IDENTITY)));
    let ship = dressed.world.create_prop(WorldTransform::IDENTITY).unwrap();
    dressed.world.add_component(ship, dressed.legs("rail", 9, 0.05)).unwrap();
    dressed.world.borrow_colliders(dressed.body, Some(ship)).unwrap();
    assert!(seen(&dressed.world, top).iter().all(|it| it.overridden_by.is_none() && it.lent == (it.owner == ship)));
    for frame in 0..30 {
        let offset = DVec3::X * 0.01 * f64::from(frame);
        dressed.world.set_base(ship, WorldTransform::new(offset, Quat::IDENTITY)).unwrap();
        dressed.gap(top, 1);
        let end = dressed.world.joint_in_world(top, 6).unwrap().position;
        assert!(end.distance(DVec3::new(-0.06, 1.5, 0.0) + offset) > 0.048, "it is never a frame late");
    }
    assert!(dressed.gap(top, 0) > 0.2);
    dressed.world.begin_frame(FRAME).unwrap();
    assert_eq!(dressed.world.begin_phase(Phase::Secondary), Ok(2));
    dressed.world.end_phase().unwrap();

    let mut replay = World::default();
    dressed.library.insert(empty());
    replay.restore(&dressed.world.snapshot().unwrap(), &dressed.library).unwrap();
    (0..5).for_each(|_| replay.step(FRAME).and(dressed.world.step(FRAME)).unwrap());
    assert_eq!(replay.state_hash(), dressed.world.state_hash());
    dressed.world.destroy(ship).unwrap();
    assert!((dressed.gap(top, 200) - 0.1).abs() < 0.002);
}

#[test]
fn a_weapon_s_shapes_are_reported_where_it_is_held_in_the_host_s_axes() {
    let (library, mut world) = (Library::new(), World::new(WorldSettings::default().with_axes(Axes::Unreal)));
    let body = world.create(&rope(), WorldTransform::new(DVec3::X * 1e7, Quat::from_rotation_z(1.0))).unwrap();
    let sword = world.create_prop(WorldTransform::IDENTITY).unwrap();
    let blade = load(&library, "colliders", "blade", json!({"shapes": [{"box": {"size": [0.02, 0.04, 0.8]}}]}));
    world.add_component(sword, blade).and(world.add_component(body, empty())).unwrap();
    let offset = WorldTransform { scale: 2.0, ..WorldTransform::IDENTITY };
    world.attach(sword, body, Attachment::Joint { joint: 6, offset }).unwrap();
    let shape = seen(&world, body)[0].shape;
    for (point, distance) in [([90.0, 0.0, 150.0], 10.0), ([0.0, 5.0, 150.0], 3.0), ([0.0, 0.0, 140.0], 6.0)] {
        assert!((shape.distance(Vec3::from(point)) - distance).abs() < 0.01, "{shape:?}");
    }
}

/// What the naive version knows of an object.
#[derive(Clone, Default)]
struct Known {
    /// With whether it follows that one's skeleton.
    parent: Option<(Object, bool)>,
    component: Option<Component>,
}

#[derive(Clone)]
struct Component {
    asset: Asset,
    tags: Vec<&'static str>,
    priority: i32,
    lends: bool,
    lender: Option<Object>,
}

/// The rules, said as plainly as they can be.
struct Naive(BTreeMap<u64, (Object, Known)>);

impl Naive {
    fn component(&self, object: Object) -> Option<&Component> {
        self.0.get(&object.to_bits())?.1.component.as_ref()
    }

    /// The parent, if both have components, and whether the two are one group.
    fn connection(&self, child: Object) -> Option<(Object, bool)> {
        let (parent, worn) = self.0[&child.to_bits()].1.parent?;
        self.component(child).and(self.component(parent))?;
        let wearer = |&object: &Object| self.0[&object.to_bits()].1.parent.filter(|it| it.1).map(|it| it.0);
        let mut wearers = std::iter::successors(Some(parent), wearer).map_while(|object| self.component(object));
        Some((parent, worn || !wearers.any(|component| component.lends)))
    }

    fn group(&self, object: Object) -> Vec<Object> {
        let mut group = Vec::from_iter(self.component(object).map(|_| object));
        let joined =
            |a: Object, b: Object| self.connection(a) == Some((b, true)) || self.connection(b) == Some((a, true));
        while let Some(&(next, _)) =
            self.0.values().find(|it| !group.contains(&it.0) && group.iter().any(|&member| joined(member, it.0)))
        {
            group.push(next);
        }
        group
    }

    /// Its group, and each that this rides on.
    fn groups(&self, object: Object) -> Vec<Vec<Object>> {
        let mount = |group: &Vec<Object>| {
            group.iter().find_map(|&it| self.connection(it).filter(|it| !it.1)).map(|it| self.group(it.0))
        };
        std::iter::successors(Some(self.group(object)), mount).collect()
    }

    /// Each shape's owner and index, whether it won and whether it is lent.
    fn seen(&self, object: Object) -> BTreeSet<(u64, usize, bool, bool)> {
        let (mut groups, mut seen) = (self.groups(object), BTreeSet::new());
        let members = groups.concat();
        let lenders =
            members.iter().filter_map(|&member| self.component(member)?.lender).filter(|it| !members.contains(it));
        groups.extend(lenders.flat_map(|lender| self.groups(lender)));
        for (order, group) in groups.iter().enumerate() {
            let components = || group.iter().filter_map(|&member| Some((member, self.component(member)?)));
            for (owner, own) in
                components().filter(|(owner, _)| order < self.groups(object).len() || !members.contains(owner))
            {
                for (index, tag) in own.tags.iter().enumerate() {
                    let won =
                        components().all(|(_, other)| other.priority <= own.priority || !other.tags.contains(tag));
                    seen.insert((owner.to_bits(), index, won, order > 0));
                }
            }
        }
        seen
    }
}

#[test]
fn collection_matches_a_naive_version_on_random_hierarchies() {
    let (library, skeleton, tags) = (Library::from_iter([rope()]), rope(), ["a", "b", "c"]);
    load(&library, "tag_table", "parts", json!({"tags": tags}));
    let mut random = Random::new(3);
    let kinds = Vec::from_iter((0..24).map(|index| {
        let own = Vec::from_iter((0..random.below(4)).map(|_| tags[random.below(3)]));
        let shapes = Vec::from_iter(own.iter().map(|tag| json!({"tag": tag, "sphere": {"radius": 1}})));
        let (priority, lends) = (random.below(3) as i32 - 1, index % 4 == 0);
        let json = json!({"tag_table": "parts", "priority": priority, "lends": lends, "shapes": shapes});
        Component {
            asset: load(&library, "colliders", &format!("kind {index}"), json),
            tags: own,
            priority,
            lends,
            lender: None,
        }
    }));
    let (mut world, mut naive, mut totals) = (World::default(), Naive(BTreeMap::new()), [0; 3]);
    for round in 0..2500 {
        while naive.0.len() < 12 {
            let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
            naive.0.insert(object.to_bits(), (object, Known::default()));
        }
        let [object, other] = [(); 2].map(|()| naive.0.values().nth(random.below(12)).unwrap().0);
        let other_has_one = naive.component(other).is_some();
        let known = &mut naive.0.get_mut(&object.to_bits()).unwrap().1;
        match (random.below(20), &mut known.component) {
            (0..=7, _) => {
                let how =
                    [RIDES, Attachment::Skeleton, Attachment::Joint { joint: 2, offset: WorldTransform::IDENTITY }]
                        [random.below(3)];
                match world.attach(object, other, how) {
                    Ok(()) => known.parent = Some((other, how == Attachment::Skeleton)),
                    Err(error) => assert!(error.message().contains("cycle")),
                }
            }
            (8, _) => known.parent = world.detach(object).map(|()| None).unwrap(),
            (9, _) => {
                world.destroy(object).unwrap();
                naive.0.remove(&object.to_bits());
                naive
                    .0
                    .values_mut()
                    .for_each(|(_, known)| known.parent = known.parent.filter(|parent| parent.0 != object));
            }
            (10, Some(own)) => known.component = world.remove_component(object, &own.asset).map(|()| None).unwrap(),
            (11 | 12, Some(own)) => {
                own.priority = random.below(4) as i32 - 1;
                world.set_collider_priority(object, own.priority).unwrap();
            }
            (13, Some(own)) => {
                own.lender = Some(other).filter(|_| other_has_one && other != object);
                world.borrow_colliders(object, own.lender).unwrap();
            }
            (14, _) if round % 4 == 0 => world.restore(&world.snapshot_objects(&[object]).unwrap(), &library).unwrap(),
            (_, own) => {
                let kind = &kinds[random.below(kinds.len())];
                world.add_component(object, &kind.asset).unwrap();
                *own = Some(Component { lender: own.as_ref().and_then(|old| old.lender), ..kind.clone() });
            }
        }
        for &(object, _) in naive.0.values().filter(|_| random.below(4) == 0) {
            let found = Vec::from_iter(
                seen(&world, object)
                    .iter()
                    .map(|it| (it.owner.to_bits(), it.index, it.overridden_by.is_none(), it.lent)),
            );
            totals = [
                totals[0] + found.len(),
                totals[1] + found.iter().filter(|it| !it.2).count(),
                totals[2] + found.iter().filter(|it| it.3).count(),
            ];
            assert_eq!(BTreeSet::from_iter(found.iter().copied()), naive.seen(object), "round {round}");
            assert_eq!(found.len(), naive.seen(object).len(), "no shape comes twice in round {round}");
        }
    }
    assert!(totals.iter().all(|&total| total > 1000), "shapes were seen, overridden and lent: {totals:?}");
}

#[test]
fn the_order_in_which_clothes_were_put_on_does_not_show_after_a_restore() {
    let mut dressed = Dressed::new(json!(["legs"]));
    let worn = [0.12, 0.13, 0.14]
        .map(|radius| dressed.wear(&[dressed.legs(&format!("{radius}"), 1, radius), dressed.flap("flap")]));
    // A restore puts them back in the order that they were made.
    dressed.world.attach(worn[0], worn[2], Attachment::Skeleton).unwrap();
    dressed.world.attach(worn[1], dressed.body, Attachment::Skeleton).unwrap();
    dressed.gap(worn[0], 2);
    let mut replay = World::default();
    replay.restore(&dressed.world.snapshot().unwrap(), &dressed.library).unwrap();
    for frame in 0..30 {
        for world in [&mut dressed.world, &mut replay] {
            let base = WorldTransform::new(DVec3::X * 0.002 * f64::from(frame * frame), Quat::IDENTITY);
            world.set_base(dressed.body, base).and(world.step(FRAME)).unwrap();
        }
    }
    assert_eq!(replay.state_hash(), dressed.world.state_hash());
}
