//! Shared colliders: priorities, lenders, and which shapes an object sees.

use std::sync::Arc;

use smallvec::SmallVec;

use super::World;
use super::chunk::Chunk;
use crate::base::debug::Decision;
use crate::base::error::{Result, ensure, error};
use crate::base::handle::Object;
use crate::base::sort::Sort;
use crate::secondary::colliders::{Colliders, Holder, SharedCollider};

impl Chunk {
    pub(super) fn has_borrowers(&self) -> bool {
        self.secondaries.iter().any(|it| it.holder().is_some_and(|holder| holder.lender.is_some()))
    }

    fn top_of(&self, row: usize) -> usize {
        self.rows_to_top(row).last().unwrap_or(row)
    }

    /// Has a row's family collect its shapes again, if the row takes part in sharing them.
    pub(super) fn note_colliders(&mut self, row: usize) {
        if self.secondaries[row].holder().is_some() {
            let top = self.top_of(row);
            self.secondaries[top].stale = true;
        }
    }

    /// Brings the collections of a row's family up to date.
    pub(super) fn collect_colliders(&mut self, row: usize) {
        if crate::base::features::SECONDARY.is_built {
            let top = self.top_of(row);
            self.simulating().collect(top);
        }
    }

    pub(super) fn set_colliders(&mut self, row: usize, asset: Arc<Colliders>) -> Result<()> {
        let mut holder = Holder::new(asset, &self.postures[row].skeleton)?;
        holder.lender = self.secondaries[row].holder().and_then(|old| old.lender);
        self.secondaries[row].parts.get_or_insert_default().holder = Some(holder);
        self.note_colliders(row);
        Ok(())
    }

    pub(super) fn remove_colliders(&mut self, row: usize, asset: &Colliders) -> Result<()> {
        self.secondaries[row].remove_colliders(asset)?;
        let top = self.top_of(row);
        self.secondaries[top].stale = true;
        Ok(())
    }

    /// Changes a row's component. `change` says whether it did.
    fn change_holder(&mut self, row: usize, change: impl FnOnce(&mut Holder) -> bool) -> Result<()> {
        let holder = self.secondaries[row].parts.as_mut().and_then(|parts| parts.holder.as_mut());
        if change(holder.ok_or_else(|| error!(NotFound, "the object has no colliders component"))?) {
            self.note_colliders(row);
        }
        Ok(())
    }

    pub(super) fn explain_colliders(&self, row: usize) -> Option<Decision> {
        let holder_of = |object| self.secondaries[self.objects.iter().position(|&it| it == object)?].holder();
        Some(self.secondaries[row].collection.explain(self.objects[row], self.secondaries[row].holder()?, holder_of))
    }
}

impl World {
    /// Gives an object's [`Colliders`] a priority in place of the asset's own, until the component is replaced.
    pub fn set_collider_priority(&self, object: Object, priority: i32) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.change_holder(row, |holder| {
                let before = holder.priority();
                holder.own_priority = Some(priority);
                before != priority
            })
        })
    }

    /// Lets an object's group use the shapes that `lender` sees in its own family, such as a terrain's or a ship's,
    /// without being attached to it. Both need a [`Colliders`] component. `None` ends the loan, as does the lender's end.
    pub fn borrow_colliders(&self, object: Object, lender: Option<Object>) -> Result<()> {
        if let Some(lender) = lender {
            ensure!(lender != object, InvalidArgument, "an object cannot borrow from itself");
            self.write(lender, |chunk, row| chunk.change_holder(row, |_| false)).map_err(|it| it.within("lender"))?;
        }
        self.write(object, |chunk, row| {
            chunk.change_holder(row, |it| std::mem::replace(&mut it.lender, lender) != lender)
        })
    }

    /// Appends the shapes that an object sees, overridden ones included: its group's, and then those that are lent to
    /// it. It returns a count that rises each time that they are collected again, and that a restore resets.
    pub fn colliders(&self, object: Object, shapes: &mut Vec<SharedCollider>) -> Result<u64> {
        crate::base::features::SECONDARY.require()?;
        let first = shapes.len();
        let (base, lenders, revision) = self.write(object, |chunk, row| {
            chunk.collect_colliders(row);
            let (base, collection) = (chunk.families().base(row), &chunk.secondaries[row].collection);
            collection.report((&chunk.objects, chunk.families()), &base, false, (shapes, first));
            Ok((base, SmallVec::<[Object; 4]>::from_slice(&collection.lenders), collection.revision))
        })?;
        for lender in lenders.into_iter().filter(|&lender| self.contains(lender)) {
            self.write(lender, |chunk, row| {
                chunk.collect_colliders(row);
                chunk.secondaries[row].collection.report(
                    (&chunk.objects, chunk.families()),
                    &base,
                    true,
                    (shapes, first),
                );
                Ok(())
            })?;
        }
        let outward = self.outward();
        shapes[first..].iter_mut().for_each(|shared| shared.shape = shared.shape.converted(&outward));
        Ok(revision)
    }

    /// Begins the secondary phase: copies out the shapes that other families borrow.
    pub(super) fn offer_loans(&mut self) {
        let Self { loans, storage, level, .. } = self;
        loans.lenders.clear();
        for secondary in storage.chunks.iter_mut().flat_map(|chunk| &chunk.get_mut().secondaries) {
            let lender = secondary.holder().and_then(|holder| holder.lender);
            loans.lenders.extend(lender.filter(|lender| loans.lenders.last() != Some(lender)));
        }
        loans.lenders.order_in_place(|lender| lender.to_bits());
        loans.lenders.dedup();
        loans.lenders.retain(|&lender| storage.table.get(lender).is_ok());
        for index in 0..loans.lenders.len() {
            let location = storage.location(loans.lenders[index]);
            let (chunk, row) = (storage.chunk_mut(location.chunk), location.row);
            let top = chunk.top_of(row);
            chunk.simulating().place_lender(*level, top, row);
            loans.offer(index, chunk.placements[row].base, &chunk.secondaries[row].collection);
        }
    }
}
