//! Assets of any kind, and the library that finds them by name.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use parking_lot::RwLock;

use super::error::{Error, Result, error};
use super::features;

/// A kind of immutable, shared data, such as a skeleton or a clip. Only Sinew's own types are meant to implement it.
pub trait AssetType: Any + Send + Sync {
    /// What the kind is called in messages and files.
    const KIND: &'static str;

    /// The name by which other assets refer to it.
    fn name(&self) -> &str;

    /// Equal for equal content, on every platform.
    fn content_hash(&self) -> u64;
}

trait AnyAsset: Any + Send + Sync {
    fn kind(&self) -> &'static str;
    fn name(&self) -> &str;
    fn content_hash(&self) -> u64;
}

impl<T: AssetType> AnyAsset for T {
    fn kind(&self) -> &'static str {
        T::KIND
    }

    fn name(&self) -> &str {
        AssetType::name(self)
    }

    fn content_hash(&self) -> u64 {
        AssetType::content_hash(self)
    }
}

/// A counted reference to an asset of any kind.
#[derive(Clone)]
pub struct Asset(Arc<dyn AnyAsset>);

impl Asset {
    /// What its kind is called, such as `"clip"`.
    pub fn kind(&self) -> &'static str {
        self.0.kind()
    }

    /// The name by which other assets refer to it.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Equal for equal content, on every platform.
    pub fn content_hash(&self) -> u64 {
        self.0.content_hash()
    }

    /// Tells two loads of the same content apart, for the C ABI's handles. It is no part of the API.
    #[doc(hidden)]
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Borrows it as a `T`, if it is one.
    pub fn get<T: AssetType>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref().filter(|_| const { features::of_kind(T::KIND).is_built })
    }

    /// It as a `T`, or an error that names both kinds.
    pub fn downcast<T: AssetType>(&self) -> Result<Arc<T>> {
        const { features::of_kind(T::KIND) }.require()?;
        let any: Arc<dyn Any + Send + Sync> = self.0.clone();
        any.downcast().map_err(|_| error!(InvalidHandle, "{self} is the wrong kind of asset: a {} is needed", T::KIND))
    }
}

impl<T: AssetType> From<Arc<T>> for Asset {
    fn from(asset: Arc<T>) -> Self {
        Self(asset)
    }
}

impl<T: AssetType> From<&Arc<T>> for Asset {
    fn from(asset: &Arc<T>) -> Self {
        Self(asset.clone())
    }
}

impl From<&Asset> for Asset {
    fn from(asset: &Asset) -> Self {
        asset.clone()
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} \"{}\"", self.kind(), self.name())
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Loaded assets, from any number of files. Names in authored assets and hashes in snapshots resolve against it.
///
/// Any thread may use it at any time.
#[derive(Debug, Default)]
pub struct Library {
    assets: RwLock<Vec<Asset>>,
}

impl Library {
    /// An empty library.
    pub const fn new() -> Self {
        Self { assets: RwLock::new(Vec::new()) }
    }

    /// Adds an asset. It hides earlier ones of the same kind and name, which snapshots can still find.
    pub fn insert(&self, asset: impl Into<Asset>) {
        self.assets.write().push(asset.into());
    }

    /// Undoes one [`insert`](Self::insert) of this asset, and says whether there was one. Its users keep it alive.
    pub fn remove(&self, asset: impl Into<Asset>) -> bool {
        let asset = asset.into();
        let mut assets = self.assets.write();
        let Some(index) = assets.iter().rposition(|held| Arc::ptr_eq(&held.0, &asset.0)) else { return false };
        assets.remove(index);
        if assets.is_empty() {
            assets.shrink_to_fit();
        }
        true
    }

    /// Puts `new` in the place of `old`, so that it hides, and is hidden by, the same assets.
    pub fn replace(&self, old: &Asset, new: &Asset) {
        self.assets.write().iter_mut().filter(|held| Arc::ptr_eq(&held.0, &old.0)).for_each(|held| *held = new.clone());
    }

    /// The newest `T` of this name, or an error that suggests the nearest.
    pub fn get<T: AssetType>(&self, name: &str) -> Result<Arc<T>> {
        self.find(T::KIND, name)?.downcast()
    }

    /// The newest asset of this kind and name, or an error that suggests the nearest.
    pub fn find(&self, kind: &str, name: &str) -> Result<Asset> {
        let assets = self.assets.read();
        let of_kind = || assets.iter().rev().filter(|asset| asset.kind() == kind);
        (of_kind().find(|asset| asset.name() == name).cloned())
            .ok_or_else(|| Error::unknown_name(kind, name, of_kind().map(Asset::name)))
    }

    /// Everything in it, oldest first.
    pub fn assets(&self) -> Vec<Asset> {
        self.assets.read().clone()
    }
}

impl<A: Into<Asset>> FromIterator<A> for Library {
    fn from_iter<I: IntoIterator<Item = A>>(assets: I) -> Self {
        Self { assets: RwLock::new(assets.into_iter().map(Into::into).collect()) }
    }
}
