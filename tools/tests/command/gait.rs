//! `sinew gait`, and its table of labels.

use sinew::cook::Package;
use sinew::{Clip, ClipSettings, GaitLabel, GaitSpace, Library};
use sinew_tools::cooking::labels;

use crate::{Folder, json};

#[path = "../../../tests/gait/walker.rs"]
mod walker;

#[test]
fn takes_and_labels_become_a_package_unless_one_is_refused() {
    let (folder, skeleton, mut package) = (Folder::new("gait"), walker::skeleton("actor", 1.0, 19), Package::default());
    for (name, lean, seconds) in
        [("a", 0.0, 2.3), ("b", 0.3, 2.3), ("c", 0.05, 2.3), ("d", 0.25, 2.3), ("brief", 0.0, 0.5)]
    {
        let take = walker::take(&skeleton, name, walker::Manner { lean, seconds, ..walker::PLAIN });
        package.add(Clip::new(&skeleton, &take, &ClipSettings::default()).unwrap());
    }
    package.save(folder.0.join("takes.sinew")).unwrap();
    folder.write("labels.csv", "Take,Mood,Age (years)\nA.bvh,glad,20\nb,Sad,80\nc,glad,30\nd,sad,70\n");
    folder.write("typo.csv", "take,age\nbreif,1\n");

    let errors = folder.run("gait takes.sinew --labels labels.csv -o town.sinew", 1).1;
    assert!(errors.contains("take \"brief\": it is too short") && errors.contains("--skip-unfit"), "{errors}");
    assert!(folder.run("gait takes.sinew --labels typo.csv", 1).1.contains("row 2: there is no take \"breif\""));
    assert!(folder.run("gait takes.sinew --skip-unfit -o takes.sinew", 1).1.contains("one of the inputs"));
    assert_eq!(folder.list(""), ["labels.csv", "takes.sinew", "typo.csv"]);

    let report = json(folder.run("gait takes.sinew --labels labels.csv -o town.sinew --skip-unfit --json", 0).0);
    let age = report["axes"].as_array().unwrap().iter().find(|axis| axis["name"] == "age").unwrap();
    assert!(
        (age["mean"].as_f64().unwrap() - 50.0).abs() < 0.01 && age["held_out_correlation"].as_f64().unwrap() > 0.99
    );
    let library = Library::new();
    library.load_package(&folder.read("town.sinew")).unwrap();
    assert_eq!(library.get::<GaitSpace>("town").unwrap().axes().last().unwrap().name, "mood.sad");
}

#[test]
fn labels_are_read_as_spreadsheets_save_them() {
    let rows =
        labels::parse("Walks\r\n\r\nFile;Subject;Body height;Notes\r\na;Ann;1,825 m;ok\r\nb;;n/a;\r\n".as_bytes())
            .unwrap();
    assert_eq!((rows[0].row, rows[0].subject.as_deref(), rows[1].labels.len()), (4, Some("ann"), 0));
    assert_eq!(Vec::from_iter(&rows[0].labels), [(&"body_height".to_owned(), &GaitLabel::Number(1.825))]);
    assert_eq!(labels::parse(b"take,load\na,\"1,080.25\"").unwrap()[0].labels["load"], GaitLabel::Number(1080.25));
    for (text, words) in [
        ("take,weight\na,80 kg\nb,150 lb\n", "row 3: weight: \"150 lb\" is unlike \"80 kg\""),
        ("take,weight\na,80\nb,heavy\n", "is unlike"),
        ("take;weight\na;1.250\n", "could be 1.25 or 1250"),
        ("take,weight\na,80,5\n", "has no heading"),
        ("take,mood\na,\"sad\nb,glad\n", "quote left open"),
        ("who,weight\na,80\n", "no row has the headings"),
    ] {
        let error = labels::parse(text.as_bytes()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}
