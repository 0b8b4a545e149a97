//! BVH files as exporters and people write them.

use sinew::glam::{Quat, Vec3};
use sinew::import::{self, Model, Options, UpAxis};
use sinew::{Clip, ClipSettings};

use crate::posing::{assert_near, parse, pose, unconverted};

pub const ARM: &str = "HIERARCHY
ROOT Hips
{
\tOFFSET 5 5 5
\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
\tJOINT Arm
\t{
\t\tOFFSET 0 2.5 0
\t\tCHANNELS 3 Zrotation Xrotation Yrotation
\t\tEnd Site
\t\t{
\t\t\tOFFSET 0 1 0
\t\t}
\t}
}
MOTION
Frames: 3
Frame Time: 0.5
0 1 0 0 0 0 0 0 0
1 1 0 90 0 0 10.5 20 30
2 1 0 179 0 0 -10.5 20 30
";

fn assert_same(found: &Model, what: &str) {
    let expected = parse(ARM);
    assert_eq!(found.skeleton.joints(), expected.skeleton.joints(), "{what}");
    assert_eq!(found.clips, expected.clips, "{what}");
}

#[test]
fn position_channels_replace_the_offset_and_end_sites_become_tips() {
    let model = parse(ARM);
    assert_near(pose(&model, Some((0, 0.5))).joints[1], Vec3::new(-1.5, 1.0, 0.0));
    assert_eq!(model.skeleton.joints()[1].tip, Some(Vec3::Y));
    assert_eq!((model.frame_rate, model.clips[0].span()), (Some(2.0), (0.0, 1.0)));
}

#[test]
fn each_rotation_order_is_the_product_in_its_declared_order() {
    let orders = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"];
    let mut text = "HIERARCHY\nROOT top { OFFSET 0 0 0\n".to_owned();
    for order in orders {
        let channels: String = order.chars().map(|axis| format!(" {axis}rotation")).collect();
        text += &format!("JOINT {order} {{ OFFSET 0 1 0 CHANNELS 3{channels} }}\n");
    }
    let model = parse(text + "}\nMOTION\nFrames: 1\nFrame Time: 0.1\n" + &"30 40 50 ".repeat(6));
    let locals = Clip::new(&model.skeleton, &model.clips[0], &ClipSettings::default()).unwrap().local_pose(0.0);
    for (order, local) in orders.iter().zip(&locals[1..]) {
        let turn = |(axis, degrees): (u8, f32)| {
            Quat::from_axis_angle(Vec3::AXES[(axis - b'X') as usize], degrees.to_radians())
        };
        let expected: Quat = order.bytes().zip([30.0, 40.0, 50.0]).map(turn).product();
        assert!(local.rotation.dot(expected).abs() > 1.0 - 1e-6, "{order}");
    }
}

#[test]
fn angles_that_wrap_turn_the_short_way() {
    let model = parse(ARM.replace("1 1 0 90", "1 1 0 -179"));
    assert_near(pose(&model, Some((0, 0.75))).joints[1], Vec3::new(1.5, -1.5, 0.0));
}

#[test]
fn other_spellings_read_the_same() {
    let keywords_in = |case: fn(&str) -> String| case(ARM).replace(&case("Hips"), "Hips").replace(&case("Arm"), "Arm");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{ARM}");
    let spellings: [(&str, Vec<u8>); 18] = [
        ("CRLF", ARM.replace('\n', "\r\n").into()),
        ("CR", ARM.replace('\n', "\r").into()),
        ("lower case", keywords_in(str::to_lowercase).into()),
        ("upper case", keywords_in(str::to_uppercase).into()),
        ("no indentation", ARM.replace('\t', "").into()),
        ("tabs", ARM.replace(' ', "\t").into()),
        ("no-break spaces", ARM.replace(' ', "\u{a0}").into()),
        ("blank rows", format!("\n{}", ARM.replace('\n', " \n\n \t\n")).into()),
        ("no last line end", ARM.trim_end().into()),
        ("braces on the same line", ARM.replace("\n{", " {").replace("\n\t{", "{").into()),
        ("comments", format!("# take 1\n{}", ARM.replace("0.5\n", "0.5 // seconds\n")).into()),
        ("loose colons", ARM.replace("Frames: 3", "Frames :3").replace("Time: 0.5", "Time:.5").into()),
        ("exponents and decimal commas", ARM.replace("2.5", "+25E-1").replace("10.5", "10,5").into()),
        ("wrapped rows", ARM.replace(" 20 30", "\n20 30").into()),
        ("BOM", marked.clone().into()),
        ("UTF-16", utf16(&marked, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 without a BOM", utf16(ARM, u16::to_le_bytes)),
    ];
    for (what, bytes) in spellings {
        let model = import::from_bytes(&bytes, &unconverted()).unwrap_or_else(|error| panic!("{what}: {error}"));
        assert_same(&model, what);
        assert!(model.warnings.is_empty(), "{what}");
    }
}

#[test]
fn names_keep_spaces_and_accents_and_repeats_become_unique() {
    let model = parse(ARM.replace("Arm", "rig:Left Upper Arm  "));
    assert_eq!((model.skeleton.joints()[1].name.as_str(), &model.clips), ("rig:Left Upper Arm", &parse(ARM).clips));
    let latin_1: Vec<u8> = ARM.replace("Arm", "\u{c9}paule").chars().map(|c| c as u8).collect();
    assert_eq!(parse(latin_1).source_names[1], "\u{c9}paule");
    let twins = parse(ARM.replace("Arm", "Hips"));
    assert_eq!((twins.skeleton.joints()[1].name.as_str(), twins.source_names[1].as_str()), ("Hips_2", "Hips"));
}

#[test]
fn a_wrong_frame_count_loads_the_whole_rows_with_a_warning() {
    for count in ["0", "2", "4", "999999999999999"] {
        for tail in ["", "3 1 0 1", "3 1 -"] {
            let model = parse(ARM.replace("Frames: 3", &format!("Frames: {count}")) + tail);
            assert_same(&model, count);
            assert!(model.warnings.iter().any(|warning| warning.contains("3 whole rows")), "{:?}", model.warnings);
        }
    }
}

#[test]
fn options_set_the_unit_axis_rate_and_names() {
    let mut options = Options::default();
    (options.unit, options.up, options.source_fps) = (Some(0.5), Some(UpAxis::Z), Some(10.0));
    (options.name, options.prefix) = (Some("wave".into()), "ann/".into());
    let model = import::from_bytes(ARM.as_bytes(), &options).unwrap();
    assert!(!model.unit_guessed && !model.up_guessed);
    assert_eq!((model.skeleton.name(), model.find_clip("0").unwrap().name.as_str()), ("ann/wave", "ann/wave"));
    assert_near(pose(&model, Some((0, 0.1))).joints[1], Vec3::new(-0.75, 0.0, -0.5));
    assert!(model.find_clip("ann/wav").unwrap_err().message().contains("did you mean \"ann/wave\""));
    for unit in [0.0, -1.0, f32::NAN] {
        options.unit = Some(unit);
        assert!(import::from_bytes(ARM.as_bytes(), &options).unwrap_err().message().contains("unit"));
    }
}
