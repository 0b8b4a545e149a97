//! The readers of lines: BVH, which is then cleaned and played, OBJ, shot lists and tables of labels.

use sinew::Random;
use sinew::cook::{Recipe, clean};
use sinew_tools::cooking::labels;
use sinew_tools::cooking::shots::ShotList;

use super::model::import_and_play;
use super::mutate::text;

const OBJ: &str =
    "o wedge\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0.5\nvn 0 0 1\nvt 0 0\nf 1/1/1 2/1/1 3/1/1 4/1/1\nf -1 -2 -3\n";
const SHOTS: &str = "Day one\ntake,name,first,last,cut,loop,speed,mirror,fps,tags,notes\n\
    a.bvh,walk,10,90,80,yes,1.5,no,120,\"walk, slow\",fine\n# spare\nb.fbx#run,,1,\"1,200\",,x,50%,,29.97 fps,,\n";
const LABELS: &str = "take;subject;mood;weight (kg);notes\na.bvh;Ann;sad;61,5 kg;fine\nb.bvh;Bo;proud;1.250 kg;\n";

/// Hips and two legs, for five frames.
pub fn bvh() -> String {
    let turns = "CHANNELS 3 Zrotation Xrotation Yrotation";
    let leg = |side: &str, x: f32| {
        format!(
            "JOINT {side}Leg {{\nOFFSET {x} 0 0\n{turns}\nJOINT {side}Toe {{\nOFFSET 0 -90 5\n{turns}\n\
             End Site {{\nOFFSET 0 0 9\n}}\n}}\n}}\n"
        )
    };
    let frame = |at: i32| format!("0 91 {} 0 0 {at} 0 {} 0 0 5 0 0 {} 0 0 -5 0\n", at * 4, at * 9, at * -9);
    format!(
        "HIERARCHY\nROOT Hips {{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
         {}{}}}\nMOTION\nFrames: 5\nFrame Time: 0.0333\n{}",
        leg("Left", 9.0),
        leg("Right", -9.0),
        (0..5).map(frame).collect::<String>()
    )
}

pub fn seeds() -> Vec<Vec<u8>> {
    [&bvh(), OBJ, SHOTS, LABELS].map(Vec::from).into()
}

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    text::mutate(&String::from_utf8_lossy(bytes), random).into()
}

pub fn run(bytes: &[u8]) -> bool {
    let Some(model) = import_and_play(bytes) else {
        return ShotList::parse(bytes).is_ok() | labels::parse(bytes).is_ok();
    };
    for clip in &model.clips {
        let mut recipe = Recipe::default();
        (recipe.drop_t_pose, recipe.mend_spikes, recipe.floor) = (true, true, Some(0.0));
        (recipe.speed, recipe.close_loop, recipe.fps) = (Some(0.5), Some(0.05), Some(24.0));
        recipe.mirror = clean::symmetric_pose(&model.skeleton, &[clip]).ok();
        _ = (recipe.apply(clip, &model.skeleton), sinew::WalkFit::new(&model.skeleton, clip));
    }
    true
}
