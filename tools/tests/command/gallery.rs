//! `sinew demo --all`.

use std::collections::BTreeSet;

use sinew_tools::demos::DEMOS;

use crate::{Folder, json};

#[test]
fn every_demo_gets_a_card_with_its_own_picture_and_figures() {
    let folder = Folder::new("gallery");
    // So short a run misses bounds, which neither stops the rest nor hides the gallery.
    folder.run("demo --all --seconds 0.1 --seed 4 --threads 2 --out site", 3);
    assert_eq!(folder.list("site").len(), 3 * DEMOS.len() + 1);
    let page = String::from_utf8(folder.read("site/index.html")).unwrap();
    let cards: Vec<_> = page.split("<article>").skip(1).collect();
    assert_eq!(cards.len(), DEMOS.len());
    let mut pictures = BTreeSet::new();
    for (demo, card) in DEMOS.iter().zip(cards) {
        let report = json(folder.read(&format!("site/{}.report.json", demo.name)));
        assert_eq!([&report["seed"], &report["threads"]], [4, 2]);
        let links: Vec<_> = card.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
        assert_eq!(links, ["html", "report.json", "glb"].map(|ending| format!("{}.{ending}", demo.name)));
        let figures = demo.cover().unwrap().figures;
        assert!(
            !figures.is_empty() && figures.iter().all(|name| card.contains(&format!("<dt>{name}</dt>"))),
            "{figures:?}"
        );
        assert_eq!(card.matches("Missed: ").count(), report["misses"].as_array().unwrap().len());
        assert!(pictures.insert(card.split("base64,").nth(1).unwrap().split('"').next().unwrap()));
    }
}

#[test]
fn bad_arguments_write_no_gallery() {
    let folder = Folder::new("bad-gallery");
    assert!(folder.run("demo face --all", 2).1.contains("--all"));
    assert!(folder.run("demo --all --list", 2).1.contains("--list"));
    assert!(folder.run("demo --all --package", 2).1.contains("--package"));
    assert!(folder.run("demo --all --fps 0", 1).1.contains("fps"));
    assert!(folder.list("").is_empty());
}
