//! The stores: one array for each system, cut into chunks that hold whole families.
//!
//! A chunk is one range of a phase, and has one lock. An object shares its chunk with everything attached to it, in
//! rows after its own. So ranges are independent, parents run first, and none of it needs `unsafe`.

use crate::animation::graph::Animators;
use crate::animation::layers::Layers;
use crate::animation::retargeting::Retargeting;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::base::persist::{Reader, Writer};
use crate::object::{Appearance, Families, Placement, Posture, Store};
use crate::procedural::Adjustments;
use crate::space::queries::Queries;

/// Declares [`Chunk`] and [`Row`] from the list of systems' stores, each a [`Store`] that starts as its default.
macro_rules! stores {
    ($($field:ident: $type:ty,)*) => {
        /// Some objects' state, one array for each store.
        #[derive(Debug, Default)]
        pub(super) struct Chunk {
            /// The last run of a phase that this chunk took part in.
            pub last_run: u64,
            /// The last frame in which its levels of detail moved.
            pub details_settled: u64,
            pub objects: Vec<Object>,
            pub placements: Vec<Placement>,
            pub postures: Vec<Posture>,
            $(pub $field: Vec<$type>,)*
        }

        /// One object's state, on its way into or out of a chunk.
        pub(super) struct Row {
            pub object: Object,
            pub placement: Placement,
            pub posture: Posture,
            $($field: $type,)*
        }

        impl Row {
            pub fn new(object: Object, placement: Placement, posture: Posture) -> Self {
                Self { object, placement, posture, $($field: Default::default(),)* }
            }

            pub fn load(reader: &mut Reader) -> Result<Self> {
                let mut row =
                    Self { object: reader.get()?, placement: reader.get()?, posture: reader.get()?, $($field: reader.get()?,)* };
                row.placement.relink(&row.posture)?;
                $(row.$field.relink(&row.posture)?;)*
                row.check_requests().map(|()| row)
            }
        }

        impl Chunk {
            pub fn push(&mut self, row: Row) {
                self.objects.push(row.object);
                self.placements.push(row.placement);
                self.postures.push(row.posture);
                $(self.$field.push(row.$field);)*
            }

            pub fn remove(&mut self, row: usize) -> Row {
                Row {
                    object: self.objects.remove(row),
                    placement: self.placements.remove(row),
                    posture: self.postures.remove(row),
                    $($field: self.$field.remove(row),)*
                }
            }

            pub fn save_row(&self, row: usize, writer: &mut Writer) {
                writer.put(&self.objects[row]);
                writer.put(&self.placements[row]);
                writer.put(&self.postures[row]);
                $(writer.put(&self.$field[row]);)*
            }
        }
    };
}

stores! {
    appearances: Appearance,
    animators: Animators,
    intents: crate::object::intent::Intents,
    details: crate::object::detail::Details,
    herds: crate::behavior::flock::Herds,
    layers: Layers,
    minds: crate::behavior::mind::Minds,
    retargetings: Retargeting,
    queries: Queries,
    adjustments: Adjustments,
    dolls: crate::ragdoll::Dolls,
    participants: crate::interaction::Participants,
    secondaries: crate::secondary::Secondary,
}

impl Row {
    /// A reload may have changed the graph or the interaction set, and not the other.
    fn check_requests(&self) -> Result<()> {
        let graph = self.animators.as_ref().and_then(|animator| animator.graph());
        graph
            .zip(self.dolls.as_ref())
            .map_or(Ok(()), |(graph, doll)| super::ragdolls::check_graph(doll.ragdoll(), graph))?;
        graph.zip(self.participants.as_ref()).map_or(Ok(()), |(graph, participant)| participant.set.check_graph(graph))
    }
}

impl Chunk {
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    pub fn families(&self) -> Families<'_> {
        Families { placements: &self.placements, postures: &self.postures }
    }

    /// A row, then its parent's, and so on to the top of its family.
    pub fn rows_to_top(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| self.placements[row].carrier.as_ref().map(|carrier| carrier.parent_row))
    }

    /// A row and those of everything that it carries, ascending.
    pub fn subtree(&self, top: usize) -> impl Iterator<Item = usize> {
        (top..self.len()).filter(move |&row| self.rows_to_top(row).any(|above| above == top))
    }
}
