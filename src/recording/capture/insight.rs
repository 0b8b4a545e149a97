//! What the world says about itself: events and decisions.

use crate::{Object, Result, World};

use crate::recording::{Band, Decision, Event, Frame};

/// Adds the last step's events and warnings about the objects that `character` knows.
pub(crate) fn events(world: &World, character: impl Fn(Object) -> Option<usize>, events: &mut Vec<Event>) {
    for event in world.events().iter().filter(|event| character(event.object).is_some()) {
        let name = world.event_name(event).map(|name| format!(": {name}")).unwrap_or_default();
        let text = in_words(&format!("{:?}", event.kind)) + &name;
        events.push(Event { character: character(event.object), text });
    }
    for warning in world.warnings().iter().filter(|warning| character(warning.object).is_some()) {
        events.push(Event { character: character(warning.object), text: format!("warning: {}", warning.message) });
    }
}

/// `LayerLooped` becomes `layer looped`.
fn in_words(identifier: &str) -> String {
    let spaced = identifier.chars().flat_map(|letter| [letter.is_uppercase().then_some(' '), Some(letter)]).flatten();
    spaced.collect::<String>().trim().to_lowercase()
}

/// Adds what an object is doing: a text and a timeline track for each source.
pub(crate) fn decisions(world: &World, object: Object, character: usize, frame: &mut Frame) -> Result<()> {
    let first = frame.decisions.len();
    for crate::Decision { source, choice, weight, detail, .. } in world.explain(object)? {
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
