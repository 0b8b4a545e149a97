//! Brings a package's assets into a library.

use super::authored::Header;
use crate::base::asset::{Asset, Library};
use crate::base::error::{Result, ensure};
use crate::base::json::JsonDocument;
use crate::cook::Package;

impl Library {
    /// Adds every asset of a `.sinew` package, or none if one fails, and returns them.
    pub fn load_package(&self, bytes: &[u8]) -> Result<Vec<Asset>> {
        let assets = self.build_package(&Package::from_bytes(bytes)?)?;
        assets.iter().for_each(|asset| self.insert(asset));
        Ok(assets)
    }

    /// A package's assets, with its authored ones built. None is added.
    ///
    /// Names resolve in the package first, in whatever order it holds them, and then in this library.
    pub fn build_package(&self, package: &Package) -> Result<Vec<Asset>> {
        let mut assets = package.assets().to_vec();
        if package.documents().is_empty() {
            return Ok(assets);
        }
        let mut coming: Vec<(String, String)> = Vec::new();
        for document in package.documents() {
            let header: Header = document.read()?;
            let id = (header.kind.clone(), header.name(document).to_owned());
            ensure!(!coming.contains(&id), InvalidData, "there are two assets called {} \"{}\"", id.0, id.1);
            coming.push(id);
        }
        // An older version of an asset that is still to be built must not stand in for it.
        let stays = |asset: &Asset| !coming.iter().any(|(kind, name)| kind == asset.kind() && name == asset.name());
        let scope: Self = self.assets().into_iter().filter(stays).chain(assets.iter().cloned()).collect();
        let mut waiting: Vec<&JsonDocument> = package.documents().iter().collect();
        while !waiting.is_empty() {
            let (before, mut errors) = (waiting.len(), Vec::new());
            waiting.retain(|document| match scope.build(document) {
                Ok(asset) => {
                    scope.insert(&asset);
                    assets.push(asset);
                    false
                }
                Err(error) => {
                    errors.push(error);
                    true
                }
            });
            if waiting.len() == before {
                // The cause is an error that is not merely the lack of another document.
                let lacks: Vec<_> =
                    coming.iter().map(|(kind, name)| format!("there is no {kind} \"{name}\"")).collect();
                let lacks_another = |message: &str| lacks.iter().any(|lack| message.contains(lack));
                let cause = errors.iter().position(|error| !lacks_another(error.message()));
                return Err(errors.swap_remove(cause.unwrap_or(0)));
            }
        }
        Ok(assets)
    }
}
