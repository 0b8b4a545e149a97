//! `sinew train` and `sinew ragdoll`.

use crate::{Folder, json};

const SCENE: &str = r#"{"version": 1, "characters": [{"name": "prop"}], "assets": [
    {"builtin": {"name": "NAME", "clips": ["idle"]}},
    {"inline": {"kind": "ragdoll", "version": 1, "name": "NAME", "skeleton": "NAME"}}]}"#;

#[test]
fn training_is_the_same_on_any_threads_and_its_controller_fits_only_its_ragdoll() {
    let folder = Folder::new("train");
    folder.write("a.json", &SCENE.replace("NAME", "mannequin")).write("b.json", &SCENE.replace("NAME", "stocky"));
    let train = "train a.json --clip idle --generations 1 --population 4 --pushes 1 --test 0";
    assert!(folder.run(&format!("{train} --threads 1 --out one"), 0).1.contains("generation 1 of 1"));
    folder.run(&format!("{train} --threads 3 --out three"), 0);
    assert_eq!(
        folder.list("one"),
        ["mannequin_balance.json", "mannequin_balance.report.json", "mannequin_balance.svg"]
    );
    assert_eq!(folder.read("one/mannequin_balance.json"), folder.read("three/mannequin_balance.json"));
    let generation = &json(folder.read("one/mannequin_balance.report.json"))["generations"][0];
    assert!(generation["best"].as_f64() > generation["mean"].as_f64());

    let errors = folder.run("train b.json --from one/mannequin_balance.json", 1).1;
    assert!(errors.contains("made for ragdoll \"mannequin\"") && errors.contains("\"stocky\""), "{errors}");
    assert!(folder.run("train a.json --population 1", 1).1.contains("--population"));
    assert_eq!(folder.list(""), ["a.json", "b.json", "one", "three"]);
    assert_eq!(json(folder.run("ragdoll b.json", 0).0)["bodies"][13]["name"], "foot_r");
}

#[test]
fn the_mannequins_bracing_spares_its_head() {
    let folder = Folder::new("brace");
    folder.run("train ragdoll --task brace --clip idle --from mannequin_brace --generations 0 --test 3 --threads 1", 0);
    assert_eq!(folder.list("out"), ["mannequin_brace.report.json"]);
    let test = &json(folder.read("out/mannequin_brace.report.json"))["test"];
    assert!(test["impact_speeds"][0].as_f64() > Some(1.5) && test["cut"].as_f64() > Some(0.3), "{test}");
}
