//! Scripts that were written for a release still parse.

use std::collections::BTreeSet;

use super::{in_each_release, read};

/// A line for each thing that a script may rely on: a command, a flag with its number of values, a choice or a default.
pub fn promises() -> BTreeSet<String> {
    let (mut grammar, mut lines) = (sinew_tools::commands::grammar(), BTreeSet::new());
    grammar.build();
    for command in grammar.get_subcommands().filter(|command| command.get_name() != "help") {
        for argument in command.get_arguments().filter(|argument| argument.get_id() != "help") {
            let place = || format!("<{}>", argument.get_index().unwrap());
            let name = argument.get_long().map_or_else(place, |long| format!("--{long}"));
            let mut promise = |what: String| lines.insert(format!("{} {name} {what}", command.get_name()));
            promise(format!("takes {}", argument.get_num_args().unwrap()));
            argument.get_short().map(|letter| promise(format!("is -{letter}")));
            argument.is_required_set().then(|| promise("is required".into()));
            if argument.get_action().takes_values() {
                argument.get_possible_values().iter().for_each(|it| _ = promise(format!("may be {}", it.get_name())));
                // The default demo may change.
                let defaults = argument.get_default_values().iter().filter(|_| !argument.is_positional());
                defaults.for_each(|value| _ = promise(format!("defaults to {}", value.display())));
            }
        }
    }
    lines
}

#[test]
fn every_released_flag_is_still_taken_and_no_other_is_required() {
    let current = promises();
    for path in in_each_release("commands.txt") {
        let text = String::from_utf8(read(&path)).unwrap();
        let is_required = |line: &str| line.ends_with("is required");
        let lost: Vec<_> = text.lines().filter(|line| !is_required(line) && !current.contains(*line)).collect();
        assert!(lost.is_empty(), "{} promises {lost:#?}", path.display());

        let is_old = |line: &str| text.lines().any(|old| old.split(' ').next() == line.split(' ').next());
        let demands = current.iter().filter(|line| is_required(line) && is_old(line));
        let new: Vec<_> = demands.filter(|line| text.lines().all(|old| old != *line)).collect();
        assert!(new.is_empty(), "scripts for {} do not know that {new:#?}", path.display());
    }
}
