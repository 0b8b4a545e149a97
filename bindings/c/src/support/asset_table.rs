//! Asset handles, and the one library behind them.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;
use sinew::ffi_support::{HandleKind, HandleParts};
use sinew::{Asset, AssetType, Library};

use super::{Failure, Result, Within, new_handle};
use crate::basics::{SINEW_ERROR_INVALID_HANDLE, SINEW_ERROR_LIMIT_EXCEEDED};
use crate::values::SinewAsset;

/// As many as a handle's index can tell apart.
const MAX_ASSETS: usize = 1 << 22;

/// Every asset that has a handle. Names and snapshots resolve against it.
pub(crate) static LIBRARY: Library = Library::new();

static TABLE: RwLock<Table> = RwLock::new(Table::EMPTY);

struct Entry {
    handle: SinewAsset,
    asset: Asset,
    /// What is released with it.
    members: Vec<SinewAsset>,
}

struct Table {
    slots: Vec<Option<Entry>>,
    free: Vec<usize>,
    /// Handles by content hash, then address.
    by_content: BTreeMap<(u64, usize), SinewAsset>,
}

impl Table {
    const EMPTY: Self = Self { slots: Vec::new(), free: Vec::new(), by_content: BTreeMap::new() };

    fn get(&self, handle: SinewAsset) -> Result<(usize, &Entry)> {
        let index = HandleParts::unpack(handle.bits, HandleKind::Asset)?.index as usize;
        let entry = self.slots.get(index).and_then(Option::as_ref).filter(|entry| entry.handle == handle);
        let stale = || Failure::new(SINEW_ERROR_INVALID_HANDLE, "the asset handle is stale: it was released");
        Ok((index, entry.ok_or_else(stale)?))
    }

    fn insert(&mut self, asset: Asset, members: Vec<SinewAsset>) -> SinewAsset {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        let handle = SinewAsset { bits: new_handle(HandleKind::Asset, index) };
        LIBRARY.insert(&asset);
        self.by_content.insert((asset.content_hash(), asset.address()), handle);
        self.slots[index] = Some(Entry { handle, asset, members });
        handle
    }

    fn remove(&mut self, handle: SinewAsset) -> Result<Entry> {
        let (index, _) = self.get(handle)?;
        let entry = self.slots[index].take().expect("the slot was just found");
        LIBRARY.remove(&entry.asset);
        self.by_content.remove(&(entry.asset.content_hash(), entry.asset.address()));
        self.free.push(index);
        if self.free.len() == self.slots.len() {
            *self = Self::EMPTY;
        }
        Ok(entry)
    }
}

/// Gives a new asset a handle, and puts it in the library.
pub(crate) fn register(asset: impl Into<Asset>) -> Result<SinewAsset> {
    register_with_members(asset.into(), Vec::new())
}

/// [`register`]s an asset along with others that are released with it.
pub(crate) fn register_with_members(asset: Asset, members: Vec<Asset>) -> Result<SinewAsset> {
    let mut table = TABLE.write();
    if table.slots.len() - table.free.len() + members.len() >= MAX_ASSETS {
        return Err(Failure::new(SINEW_ERROR_LIMIT_EXCEEDED, format!("at most {MAX_ASSETS} assets have handles")));
    }
    let members = members.into_iter().map(|member| table.insert(member, Vec::new())).collect();
    Ok(table.insert(asset, members))
}

/// Ends a handle, and those of its members.
pub(crate) fn release(handle: SinewAsset) -> Result {
    let mut table = TABLE.write();
    let entry = table.remove(handle)?;
    let members: Vec<Entry> = entry.members.iter().rev().filter_map(|&member| table.remove(member).ok()).collect();
    // Freeing large assets takes time, which other threads need not wait for.
    drop(table);
    drop(members);
    Ok(())
}

/// Makes the handles of graphs and moves refer to them as built from the replacements. One that no longer builds stays.
pub(crate) fn rebuild_dependents(replacements: &[(Asset, Asset)]) {
    let Table { slots, by_content, .. } = &mut *TABLE.write();
    for entry in slots.iter_mut().flatten() {
        if let Ok(Some(rebuilt)) = entry.asset.rebuilt_with(replacements) {
            LIBRARY.replace(&entry.asset, &rebuilt);
            by_content.remove(&(entry.asset.content_hash(), entry.asset.address()));
            by_content.insert((rebuilt.content_hash(), rebuilt.address()), entry.handle);
            entry.asset = rebuilt;
        }
    }
}

/// The asset, of any kind, that the argument `name` refers to.
pub(crate) fn any_asset(name: &str, handle: SinewAsset) -> Result<Asset> {
    TABLE.read().get(handle).map(|(_, entry)| entry.asset.clone()).within(name)
}

/// The `T` that the argument `name` refers to.
pub(crate) fn asset_of<T: AssetType>(name: &str, handle: SinewAsset) -> Result<Arc<T>> {
    TABLE.read().get(handle).and_then(|(_, entry)| Ok(entry.asset.downcast()?)).within(name)
}

/// [`asset_of`], where the null handle means none.
pub(crate) fn optional_asset_of<T: AssetType>(name: &str, handle: SinewAsset) -> Result<Option<Arc<T>>> {
    (handle.bits != 0).then(|| asset_of(name, handle)).transpose()
}

/// The members of an asset that have not been released.
pub(crate) fn members_of(handle: SinewAsset) -> Result<Vec<Asset>> {
    let table = TABLE.read();
    let members = table.get(handle)?.1.members.iter();
    Ok(members.filter_map(|&member| Some(table.get(member).ok()?.1.asset.clone())).collect())
}

/// The handle of an asset or, if that was released, of an equal one. With neither it is null.
pub(crate) fn handle_of(asset: impl Into<Asset>) -> SinewAsset {
    let (asset, table) = (asset.into(), TABLE.read());
    let hash = asset.content_hash();
    let equal =
        || table.by_content.range((hash, 0)..=(hash, usize::MAX)).map(|entry| *entry.1).min_by_key(|it| it.bits);
    table.by_content.get(&(hash, asset.address())).copied().or_else(equal).unwrap_or_default()
}
