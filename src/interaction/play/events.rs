//! What a role tells the host while it plays.

use super::Run;
use crate::base::event::{Event, EventKind};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::interaction::set::InteractionSet;

impl Run {
    /// Reports what it has passed since a time. A `fresh` run has yet to report what it started on.
    ///
    /// `events` must end with those that the object's graph has reported in this frame.
    pub(super) fn report(
        &self,
        object: Object,
        set: &InteractionSet,
        (since, fresh): (f32, bool),
        events: &mut Vec<Event>,
    ) {
        let (role, part) = (self.role(set), usize::from(self.part));
        let reached = |[begins, ends]: [f32; 2]| begins <= self.time && (since < begins || (fresh && since <= ends));
        // The feet that show are the ones that are heard.
        if let Some(take) = role.take().filter(|_| role.mask.is_none() && self.weight() > 0.5) {
            let earlier = events.iter().rposition(|event| event.object != object).map_or(0, |last| last + 1);
            events.extract_if(earlier.., |event| event.kind == EventKind::Footstep).for_each(drop);
            for (foot, name, _) in take.footsteps().filter(|step| reached([step.2; 2])) {
                let event = Event::new(EventKind::Footstep, object, NameId::of(name));
                events.push(Event { index: foot as u32, value: self.weight(), ..event });
            }
        }
        if self.leaving {
            return;
        }
        for cue in role.cues.iter().filter(|cue| reached([cue.time; 2])) {
            events.push(Event { value: cue.value, ..Event::new(EventKind::Point, object, NameId::of(&cue.name)) });
        }
        for contact in self.interaction(set).contacts.iter().filter(|contact| reached(contact.during)) {
            if let Some(own) = contact.points.iter().position(|point| point.role == part) {
                let other = self.members[contact.points[1 - own].role].object().unwrap_or_default();
                events.push(Event {
                    other,
                    name: contact.id,
                    ..self.event(EventKind::InteractionContact, object, set)
                });
            }
        }
    }
}
