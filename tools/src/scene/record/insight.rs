//! What the world says about itself: events, decisions and debug lines.

use sinew::{Object, Overlay, Result, World};

use crate::recording::{Band, Decision, Event, Frame, Line};

/// Adds the last step's events and warnings about these characters and their objects.
pub(super) fn events(world: &World, characters: &[(usize, Object)], frame: &mut Frame) {
    let character = |object: Object| characters.iter().find(|it| it.1 == object).map(|it| it.0);
    for event in world.events().iter().filter(|event| character(event.object).is_some()) {
        let name = world.event_name(event).map(|name| format!(": {name}")).unwrap_or_default();
        let text = in_words(&format!("{:?}", event.kind)) + &name;
        frame.events.push(Event { character: character(event.object), text });
    }
    for warning in world.warnings().iter().filter(|warning| character(warning.object).is_some()) {
        frame
            .events
            .push(Event { character: character(warning.object), text: format!("warning: {}", warning.message) });
    }
}

/// `LayerLooped` becomes `layer looped`.
fn in_words(identifier: &str) -> String {
    let spaced = identifier.chars().flat_map(|letter| [letter.is_uppercase().then_some(' '), Some(letter)]).flatten();
    spaced.collect::<String>().trim().to_lowercase()
}

/// Adds what an object is doing: a text and a timeline track for each source.
pub(super) fn decisions(world: &World, object: Object, character: usize, frame: &mut Frame) -> Result<()> {
    let first = frame.decisions.len();
    for sinew::Decision { source, choice, weight, detail, .. } in world.explain(object)? {
        let text = format!("{choice} ({:.0}%)  {detail}", 100.0 * weight);
        match frame.decisions[first..].iter_mut().find(|made| made.system == source) {
            Some(made) => made.text += &format!("\n{text}"),
            None => frame.decisions.push(Decision { character: Some(character), system: source.clone(), text }),
        }
        if weight > 0.0 {
            frame.bands.push(Band { character, track: source, label: choice, weight: weight.min(1.0) });
        }
    }
    Ok(())
}

/// Adds an object's debug lines, but for its bones, which the page draws from the poses.
pub(super) fn lines(world: &World, object: Object, frame: &mut Frame) -> Result<()> {
    let mut lines = Vec::new();
    world.debug_lines(object, Overlay::ALL & !Overlay::Skeleton.bit(), &mut lines)?;
    frame.lines.extend(lines.iter().map(|line| {
        let [_, color @ ..] = line.color.to_be_bytes();
        Line { from: line.from.as_vec3(), to: line.to.as_vec3(), color, category: line.overlay.name() }
    }));
    Ok(())
}
