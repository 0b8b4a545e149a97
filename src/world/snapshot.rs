//! Snapshots, the state hash, and hot reload, which is a save and a load with some assets exchanged.

use super::World;
use super::chunk::Row;
use super::objects::prop_skeleton;
use super::phases::Progress;
use super::reload::remade;
use super::storage::{Location, Storage};
use crate::base::asset::{Asset, Library};
use crate::base::error::{Result, ensure, error};
use crate::base::handle::{HandleKind, HandleParts, HandleTable, Object};
use crate::base::limits::MAX_ATTACHMENT_DEPTH;
use crate::base::persist::{AssetsByHash, Reader, Writer, hash_bytes};
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::space::scenery::Scenery;
use crate::space::wind::WindField;

const MAGIC: &[u8] = b"SINEWSNP";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What only a snapshot of a whole world has.
type WholeWorld = (HandleTable<Location>, ((Progress, (Scenery, WindField)), crate::interaction::Locators));

impl World {
    /// All of the world's state, for rollback. It refers to assets by their content hashes, and is no storage format:
    /// only the same version of Sinew restores it.
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(self.seal(self.save(None)?))
    }

    /// The state of some objects, and of everything that they carry or are carried by.
    pub fn snapshot_objects(&self, objects: &[Object]) -> Result<Vec<u8>> {
        Ok(self.seal(self.save(Some(objects))?))
    }

    /// A hash of all state. Equal calls give equal hashes on any platform, but not across releases.
    pub fn state_hash(&self) -> Result<u64> {
        Ok(self.save(None)?.hash())
    }

    /// Returns to a snapshot, whose assets must be in `library` or in use in this world.
    ///
    /// The world adopts the snapshot's handles, and the host must drop those that were issued later. A snapshot of
    /// chosen objects leaves the other objects and the frame count alone. Matrices and palettes are computed afresh.
    pub fn restore(&mut self, snapshot: &[u8], library: &Library) -> Result<()> {
        self.check_between_phases()?;
        let restore = |world: &mut Self| {
            let mut reader = unseal(snapshot)?;
            let (tag, needed): (u16, Vec<(u64, String)>) = reader.get()?;
            let known = library.assets().into_iter().chain([prop_skeleton()?.into()]);
            let mut assets: AssetsByHash = known.map(|it| (it.content_hash(), it)).collect();
            if needed.iter().any(|(hash, _)| !assets.contains_key(hash)) {
                assets.append(&mut world.save(None)?.assets);
            }
            if let Some((_, asset)) = needed.iter().find(|(hash, _)| !assets.contains_key(hash)) {
                return Err(error!(Mismatch, "it needs {asset}, which is not loaded or has changed"));
            }
            world.load(reader.remaining(), tag & HandleParts::MAX_TAG, &assets)
        };
        restore(self).map_err(|error| error.within("snapshot"))
    }

    /// Makes every object that uses the first asset of a pair use the second, and keeps it running.
    ///
    /// Assets that must change together, such as a skeleton with other joints and its clips, go in one call. A graph,
    /// move, motion database or interaction set whose clip is replaced is built again with it. If any object cannot take
    /// the change, nothing changes.
    pub fn replace_assets(&mut self, replacements: &[(Asset, Asset)]) -> Result<()> {
        let Writer { bytes, mut assets } = self.save(None)?;
        for (old, new) in replacements {
            ensure!(old.kind() == new.kind(), InvalidHandle, "{new} is the wrong kind of asset to replace {old}");
        }
        for asset in assets.values_mut() {
            if let Some(new) =
                remade(asset, replacements).map_err(|error| error.within("the new version is refused"))?
            {
                *asset = new;
            }
        }
        let tag_edits = self.tag_edits.after(replacements);
        (assets.values().try_for_each(|asset| super::secondary::check_tags(asset, &tag_edits)))
            .and_then(|()| self.load(&bytes, self.storage.table.tag(), &assets))
            .map(|()| self.tag_edits = tag_edits)
            .map_err(|error| error.within("the new version is refused"))
    }

    fn save(&self, chosen: Option<&[Object]>) -> Result<Writer> {
        self.check_between_phases()?;
        let mut writer = Writer::default();
        writer.put(&chosen.is_none());
        let mut locations = Vec::new();
        if let Some(chosen) = chosen {
            let mut by_slot = Vec::new();
            for &object in chosen {
                let Location { chunk: index, row } = self.locate(object)?;
                let chunk = self.storage.chunks[index].read();
                let family = chunk.subtree(chunk.rows_to_top(row).last().unwrap_or(row));
                by_slot.extend(family.map(|row| (chunk.objects[row].index(), Location { chunk: index, row })));
            }
            by_slot.order_in_place(|entry| entry.0);
            by_slot.dedup();
            locations.extend(by_slot.into_iter().map(|entry| entry.1));
        } else {
            writer.put(&self.storage.table);
            writer.put(&self.runner.progress);
            writer.put(&self.scenery);
            writer.put(&self.wind);
            writer.put(&self.matcher.locators);
            locations.extend(self.storage.table.iter().map(|(_, location)| *location));
        }
        writer.put(&chosen.is_none().then(|| self.tag_edits.clone()));
        writer.put(&(locations.len() as u32));
        for Location { chunk, row } in locations {
            self.storage.chunks[chunk].read().save_row(row, &mut writer);
        }
        Ok(writer)
    }

    fn seal(&self, state: Writer) -> Vec<u8> {
        let mut writer = Writer { bytes: MAGIC.into(), ..Writer::default() };
        writer.put_slice(VERSION.as_bytes());
        writer.put(&self.storage.table.tag());
        writer.put(&state.assets.iter().map(|(&hash, asset)| (hash, asset.to_string())).collect::<Vec<_>>());
        writer.bytes.extend_from_slice(&state.bytes);
        writer.put(&writer.hash());
        writer.bytes
    }

    /// Reads and checks everything first, so that a refusal changes nothing.
    fn load(&mut self, bytes: &[u8], tag: u16, assets: &AssetsByHash) -> Result<()> {
        let _mode = FloatMode::standard();
        let mut reader = Reader::new(bytes);
        (reader.assets, reader.world_tag) = (assets, tag);
        let whole: Option<WholeWorld> = reader.get()?;
        let tag_edits: Option<crate::secondary::colliders::TagEdits> = reader.get()?;
        let rows = (0..reader.count()?).map(|_| Row::load(&mut reader)).collect::<Result<Vec<_>>>()?;
        ensure!(reader.remaining().is_empty(), InvalidData, "it has bytes left over");
        if let Some((table, ((progress, (_, wind)), locators))) = &whole {
            progress.check()?;
            wind.check()?;
            locators.check()?;
            let fits = table.iter().map(|(object, _)| object).eq(rows.iter().map(|row| row.object));
            ensure!(fits, InvalidData, "its objects do not match its handles");
        }
        let rows = parents_first(rows)?;
        match whole {
            Some((table, ((progress, (scenery, wind)), locators))) => {
                self.wind = wind;
                (self.scenery, self.matcher.locators) = (scenery, locators);
                (self.storage, self.runner.progress) = (Storage::new(table), progress);
                self.runner.warnings.clear();
            }
            None => self.make_way_for(&rows, tag)?,
        }
        tag_edits.into_iter().for_each(|edits| self.tag_edits = edits);
        for row in rows {
            // An attached object's base is state, and dates from the last output phase.
            let base = row.placement.base;
            let location = self.storage.insert(row);
            let chunk = self.storage.chunk_mut(location.chunk);
            chunk.refresh(self.level, location.row);
            chunk.placements[location.row].base = base;
        }
        assets.values().for_each(|asset| self.seen_barriers.note(asset.kind()));
        self.runner.reserve_for(self.storage.table.len());
        Ok(())
    }

    /// Makes these rows' handles live, and drops their present rows.
    fn make_way_for(&mut self, rows: &[Row], tag: u16) -> Result<()> {
        let table = &self.storage.table;
        ensure!(
            tag == table.tag() || table.len() == 0,
            Mismatch,
            "its objects are another world's, and this one is not empty"
        );
        for row in rows {
            HandleParts::unpack(row.object.to_bits(), HandleKind::Object)?;
            let free = table.occupant(row.object).is_none_or(|occupant| occupant == row.object);
            ensure!(free, Mismatch, "a newer object has taken the slot of one of its objects: destroy that first");
        }
        if tag != table.tag() {
            self.storage = Storage::new(HandleTable::new(tag));
        }
        for row in rows.iter().rev() {
            if let Ok(&location) = self.storage.table.get(row.object) {
                self.storage.evict(location);
            }
        }
        self.storage.table.adopt(rows.iter().map(|row| row.object));
        Ok(())
    }
}

/// Checks the envelope, and returns a reader of what is inside.
fn unseal(snapshot: &[u8]) -> Result<Reader<'_>> {
    ensure!(snapshot.starts_with(MAGIC), InvalidData, "these bytes are not a Sinew snapshot");
    let intact =
        snapshot.split_last_chunk().filter(|(content, checksum)| hash_bytes(content) == u64::from_le_bytes(**checksum));
    let (content, _) = intact.ok_or_else(|| error!(InvalidData, "it is cut off or corrupt: its checksum is wrong"))?;
    let mut reader = Reader::new(content);
    reader.take(MAGIC.len())?;
    let version: String = reader.get()?;
    ensure!(version == VERSION, Mismatch, "it was taken by Sinew {version}, and this is {VERSION}");
    Ok(reader)
}

/// Links each row, of rows in slot order, to its parent, and sorts them by family and depth.
fn parents_first(mut rows: Vec<Row>) -> Result<Vec<Row>> {
    ensure!(rows.is_sorted_by(|a, b| a.object.index() < b.object.index()), InvalidData, "its objects are out of order");
    let mut parents = vec![None; rows.len()];
    for index in 0..rows.len() {
        let Some(parent) = rows[index].placement.parent() else { continue };
        let found = rows.binary_search_by_key(&parent.index(), |row| row.object.index()).ok();
        let found = found.filter(|&found| rows[found].object == parent);
        let found = found.ok_or_else(|| error!(InvalidData, "an object's parent is missing"))?;
        let (skeleton, row) = (rows[found].posture.skeleton.clone(), &mut rows[index]);
        row.placement.carrier.iter_mut().try_for_each(|carrier| carrier.link(&row.posture.skeleton, &skeleton))?;
        parents[index] = Some(found);
    }
    let mut keyed = Vec::with_capacity(rows.len());
    for (index, row) in rows.into_iter().enumerate() {
        let chain = std::iter::successors(Some(index), |&index| parents[index]).take(MAX_ATTACHMENT_DEPTH + 2);
        let (depth, top) = chain.enumerate().last().unwrap_or((0, index));
        ensure!(depth <= MAX_ATTACHMENT_DEPTH, InvalidData, "its attachments form a cycle or nest too deep");
        keyed.push(((top, depth), row));
    }
    keyed.order_by_key(|entry| entry.0);
    Ok(keyed.into_iter().map(|entry| entry.1).collect())
}
