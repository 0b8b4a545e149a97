//! Changes to text, by words and by lines.

use sinew::Random;

use crate::chance::Chance;

const ODDITIES: [&str; 30] = [
    "",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "\n",
    "\r",
    "\t",
    ",",
    ";",
    "|",
    "#",
    "*",
    "?",
    "/",
    "-",
    "!",
    " / 0",
    "&&",
    "nan",
    "inf",
    "1,5",
    "50%",
    "\u{feff}",
    "\u{2212}",
    "é",
    "İ",
    "\u{1f9b4}",
    "\0",
];

pub fn mutate(text: &str, random: &mut Random) -> String {
    let by_lines = random.one_in(4);
    let is_end =
        |letter: char| if by_lines { letter == '\n' } else { letter.is_whitespace() || ",;/|:".contains(letter) };
    let mut pieces: Vec<String> = text.split_inclusive(is_end).map(String::from).collect();
    pieces.push(String::new());
    let has_word = |piece: &String| !piece.trim().is_empty();
    let mut place = || (0..20).map(|_| random.below(pieces.len())).find(|&at| has_word(&pieces[at])).unwrap_or(0);
    let (at, other) = (place(), place());
    let ending = pieces[at].chars().last().filter(|&last| is_end(last)).map(String::from).unwrap_or_default();
    let oddity = ODDITIES[random.below(ODDITIES.len())];
    match random.below(10) {
        0 => pieces[at].clear(),
        1 => pieces[at] = pieces[other].clone(),
        2 => pieces.swap(at, other),
        3 => pieces[at] = pieces[at].repeat([2, 3, 300][random.below(3)]),
        4 => pieces[at].insert_str(0, &oddity.repeat(if random.one_in(10) { 3000 } else { 1 })),
        5 => pieces[at] = format!("{}{oddity}{ending}", pieces[at].trim_end_matches(is_end)),
        6 => pieces[at] = format!("{}{ending}", random.extreme_integer()),
        _ => pieces[at] = format!("{:?}{ending}", random.any_real()),
    }
    pieces.concat()
}
