//! A scene's assets as a package, for a game or a sample to load.

use sinew::cook::Package;
use sinew::{Asset, JsonDocument, Library, Result};

use super::Assets;

impl Assets {
    /// Builds an authored asset, and puts it in the library.
    pub fn add_document(&mut self, document: JsonDocument) -> Result<()> {
        let asset = self.library.build(&document)?;
        self.library.insert(&asset);
        self.documents.push((asset, document));
        Ok(())
    }

    /// The newest asset of each kind and name, and those of them that no package can hold.
    pub fn package(&self) -> Result<(Package, Vec<Asset>)> {
        let (mut package, mut left_out) = (Package::default(), Vec::new());
        for asset in self.library.assets() {
            if self.library.find(asset.kind(), asset.name())?.address() != asset.address() {
                continue;
            }
            match self.documents.iter().find(|(built, _)| built.address() == asset.address()) {
                _ if Package::can_hold(&asset) => package.add(asset),
                Some((_, document)) => package.add_document(document.clone()),
                None => left_out.push(asset),
            }
        }
        Library::new().build_package(&package).map_err(|error| error.within("the scene's assets make no package"))?;
        Ok((package, left_out))
    }
}
