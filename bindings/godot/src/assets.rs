//! Loading files through Godot's file system, which also reaches into an exported game's pack.

use std::collections::HashMap;

use godot::classes::FileAccess;
use godot::prelude::*;
use sinew::cook::Package;
use sinew::{Asset, Error, ErrorKind, JsonDocument, Library, Result, World};

use crate::invalid;

#[derive(Default)]
pub struct Assets {
    pub library: Library,
    files: HashMap<String, Vec<Asset>>,
}

impl Assets {
    /// Adds a file's assets. If it was loaded before, the world's objects move to the new ones.
    pub fn load(&mut self, path: &str, world: &mut World) -> Result<()> {
        if !FileAccess::file_exists(path) {
            return Err(Error::new(ErrorKind::Io, format!("there is no file \"{path}\"")));
        }
        let new = self.read(path, FileAccess::get_file_as_bytes(path).as_slice())?;
        if let Some(old) = self.files.get(path) {
            let successor = |old: &Asset| new.iter().find(|new| (new.kind(), new.name()) == (old.kind(), old.name()));
            let pairs: Vec<_> = old.iter().filter_map(|old| Some((old.clone(), successor(old)?.clone()))).collect();
            world.replace_assets(&pairs).map_err(|error| error.within(path))?;
            for asset in old {
                self.library.remove(asset);
            }
        }
        new.iter().for_each(|asset| self.library.insert(asset));
        self.files.insert(path.into(), new);
        Ok(())
    }

    fn read(&self, path: &str, bytes: &[u8]) -> Result<Vec<Asset>> {
        if Package::recognizes(bytes) {
            Package::from_bytes(bytes).and_then(|it| self.library.build_package(&it)).map_err(|it| it.within(path))
        } else if JsonDocument::recognizes(bytes) {
            Ok(vec![self.library.build(&JsonDocument::parse(path, bytes)?)?])
        } else {
            import(path, bytes).map_err(|error| error.within(path))
        }
    }

    /// Finds an asset by `kind:name`.
    pub fn find(&self, id: &GString) -> Result<Asset> {
        let id = id.to_string();
        let malformed = || invalid(format!("\"{id}\" must be a kind and a name, as in \"graph:walking\""));
        let (kind, name) = id.split_once(':').ok_or_else(malformed)?;
        self.library.find(kind, name)
    }
}

#[cfg(feature = "import")]
fn import(path: &str, bytes: &[u8]) -> Result<Vec<Asset>> {
    let mut options = sinew::import::Options::default();
    options.name = std::path::Path::new(path).file_stem().map(|stem| stem.to_string_lossy().into());
    let model = sinew::import::from_bytes(bytes, &options)?;
    model.warnings.iter().for_each(|warning| godot_warn!("{path}: {warning}"));
    model.assets(&sinew::ClipSettings::default())
}

#[cfg(not(feature = "import"))]
fn import(_: &str, _: &[u8]) -> Result<Vec<Asset>> {
    let message = "it is neither a package nor authored JSON, and this build lacks the feature `import`";
    Err(Error::new(ErrorKind::Unsupported, message))
}
