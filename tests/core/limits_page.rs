//! `docs/limits.md` lists `sinew::limits` as it is.

/// A constant's value as the page writes it.
fn written(literal: &str) -> String {
    let value = match literal.split_once(" << ") {
        Some((base, shift)) => base.parse::<u64>().unwrap() << shift.parse::<u32>().unwrap(),
        None => literal.replace('_', "").parse::<f64>().unwrap() as u64,
    };
    let digits = value.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap())).join(",")
}

#[test]
fn the_page_has_every_limit_with_its_value() {
    let (mut comment, mut table) = (Vec::new(), Vec::new());
    for line in include_str!("../../src/base/limits.rs").lines() {
        if let Some(words) = line.strip_prefix("/// ") {
            comment.push(words);
            continue;
        }
        if let Some(constant) = line.strip_prefix("pub const ") {
            let (name, literal) = (constant.split_once(':').unwrap().0, constant.split_once(" = ").unwrap().1);
            let (what, value) = (comment.join(" "), written(literal.trim_end_matches(';')));
            table.push(format!("| `{name}` | {value} | {} |", what.trim_end_matches('.')));
        }
        comment.clear();
    }
    let page = Vec::from_iter(include_str!("../../docs/limits.md").lines().filter(|line| line.starts_with("| `MAX_")));
    assert!(!table.is_empty() && page == table, "the rows of docs/limits.md should be:\n{}", table.join("\n"));
}
