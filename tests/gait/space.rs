use sinew::cook::Package;
use sinew::{AssetType, Clip, ClipSettings, GaitLabel, GaitSpace, GaitStyle, Library, Walk, Walker};

use crate::walker::{Manner, PLAIN, skeleton, take, walkers};
use crate::{refused, space};

fn walk(style: GaitStyle) -> Walk {
    space().walk(&style).unwrap()
}

fn attribute(walk: &Walk, name: &str) -> f32 {
    walk.attributes()[Walk::ATTRIBUTES.iter().position(|&it| it == name).unwrap()]
}

fn gap(a: &Walk, b: &Walk) -> f32 {
    a.postures.as_flattened().iter().zip(b.postures.as_flattened()).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn walks_of_opposite_sign_and_phase_are_aligned_before_they_are_averaged() {
    let own = walkers(1).remove(0);
    let mut flipped = own.walk;
    // Half a cycle later, and with the third posture's sign moved into its phase.
    flipped.postures[1..4].as_flattened_mut().iter_mut().for_each(|point| *point = -*point);
    flipped.phases[1] += std::f32::consts::PI;
    let mean = |all: &[Walker]| GaitSpace::new("s", all).unwrap().walk(&GaitStyle::default()).unwrap();
    let both = [Walker::new("a", own.walk), Walker::new("b", flipped)];
    assert!(gap(&mean(&both), &mean(&both[..1])) < 1e-4);
    assert!((attribute(&mean(&both), "stride") - attribute(&own.walk, "stride")).abs() < 1e-3);
}

#[test]
fn walkers_are_morphed_and_exaggerated() {
    let lean = |walkers: &[(&str, f32)], exaggerate: f32| {
        attribute(&walk(GaitStyle::of(walkers).exaggerated(exaggerate)), "lean")
    };
    let (upright, stooped, mean) = (lean(&[("w0", 1.0)], 1.0), lean(&[("w1", 1.0)], 1.0), lean(&[], 1.0));
    assert!((stooped - attribute(&walkers(2)[1].walk, "lean")).abs() < 0.2 && stooped > upright + 10.0);
    assert!((lean(&[("w0", 2.0), ("w1", 2.0)], 1.0) - 0.5 * (upright + stooped)).abs() < 0.2);
    assert!((lean(&[("w1", 1.0)], 2.0) - (2.0 * stooped - mean)).abs() < 0.5);
}

#[test]
fn an_axis_changes_its_attribute_by_its_step_and_reads_it_off_new_walkers() {
    let (space, mean) = (space(), walk(GaitStyle::default()));
    let along = |axis: &str| walk(GaitStyle::default().with_axes(&[(axis, 1.0)]));
    let step = space.axes().iter().find(|axis| axis.name == "speed").unwrap().step;
    assert!(((along("speed").speed() - mean.speed()) / step - 1.0).abs() < 0.15);
    assert!((attribute(&along("mood.sad"), "lean") - attribute(&mean, "lean") - 12.0).abs() < 1.0);
    assert!(attribute(&along("vigour"), "arm_swing") > attribute(&mean, "arm_swing") + 0.08);
    for stranger in &walkers(22)[18..] {
        let GaitLabel::Number(vigour) = stranger.labels["vigour"] else { unreachable!() };
        assert!((space.predict("vigour", &stranger.walk).unwrap() - vigour).abs() < 2.0);
        let is_sad = stranger.labels["mood"] == GaitLabel::Group("sad".into());
        assert!((space.predict("mood.sad", &stranger.walk).unwrap() - f32::from(is_sad)).abs() < 0.1);
    }
}

#[test]
fn random_walkers_vary_as_the_real_ones_do() {
    let drawn = |seed| walk(GaitStyle::default().with_variety(1.0, seed));
    let axis = space().axes().iter().find(|axis| axis.name == "arm_swing").unwrap().clone();
    let squares: f32 = (0..200).map(|seed| (attribute(&drawn(seed), "arm_swing") - axis.mean).powi(2)).sum();
    assert!(((squares / 200.0).sqrt() / axis.step - 1.0).abs() < 0.2);
    assert_eq!(drawn(7), drawn(7));
}

#[test]
fn bad_walkers_labels_and_styles_are_refused() {
    let good = walkers(3);
    let changed = |change: &dyn Fn(&mut Walker)| {
        let mut all = good.clone();
        change(&mut all[1]);
        GaitSpace::new("s", &all)
    };
    let labelled = |name: &str, label: GaitLabel| changed(&|it| _ = it.labels.insert(name.into(), label.clone()));
    refused(GaitSpace::new("s", &[]), "at least one");
    refused(changed(&|it| it.name = "w0".into()), "two walkers are called \"w0\"");
    refused(changed(&|it| it.walk.frequency = f32::NAN), "walker \"w1\" needs");
    refused(changed(&|it| it.walk = Walk::default()), "walker \"w1\" needs");
    refused(labelled("mood", GaitLabel::Number(1.0)), "label \"mood\": it mixes");
    refused(labelled("vigour", GaitLabel::Number(f32::NAN)), "out of range");
    refused(labelled("speed", GaitLabel::Number(1.0)), "is measured");
    refused(labelled("age", GaitLabel::Number(1.0)), "gives no axis");
    refused(space().walk(&GaitStyle::default().with_axes(&[("sped", 1.0)])), "did you mean \"speed\"");
    refused(space().walk(&GaitStyle::default().with_variety(f32::NAN, 0)), "out of range");
}

#[test]
fn json_fits_clips_and_names_what_it_refuses() {
    let skeleton = skeleton("actor", 1.0, 19);
    let manners =
        [("up_1", PLAIN), ("down_1", Manner { lean: 0.3, ..PLAIN }), ("brief", Manner { seconds: 0.5, ..PLAIN })];
    let clip = |(name, manner)| Clip::new(&skeleton, &take(&skeleton, name, manner), &ClipSettings::default()).unwrap();
    let library = Library::from_iter(manners.map(clip));
    let load = |keys: &str| {
        let text = format!(r#"{{"kind": "gait_space", "version": 1, {keys}}}"#);
        library.load_json("s.json", text.as_bytes())?.downcast::<GaitSpace>()
    };
    refused(load(r#""clips": ["*"]"#), "clips[0]: take \"brief\": it is too short");
    refused(load(r#""clips": ["*_1"], "labels": {"mood": {"dwn_1": "sad"}}"#), "did you mean \"down_1\"");
    refused(load(r#""clips": ["*_1"], "labels": {"mood": {"*": "sad", "up*": "glad"}}"#), "another value");
    let space =
        load(r#""clips": ["*"], "skip_unfit": true, "labels": {"mood": {"down*": "sad", "up*": "glad"}}"#).unwrap();
    assert_eq!(space.walker_names().collect::<Vec<_>>(), ["down_1", "up_1"]);
    assert_eq!(space.axes().last().unwrap().name, "mood.sad");
}

#[test]
fn a_package_holds_a_space_exactly() {
    let (mut package, library) = (Package::default(), Library::new());
    package.add(space());
    library.load_package(&package.to_bytes().unwrap()).unwrap();
    let loaded = library.get::<GaitSpace>("walkers").unwrap();
    assert_eq!((loaded.content_hash(), loaded.axes()), (space().content_hash(), space().axes()));
    assert_eq!(loaded.component_count(), 16);
}
