//! The .meta files of a Unity package. An installed package is read-only, and Unity ignores whatever has none.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::dist::system::write;

/// Where one native library goes, and who loads it.
pub struct Platform {
    targets: &'static [&'static str],
    /// The folder in `Plugins`. For a desktop, it is also Unity's name of the editor's system.
    system: &'static str,
    cpu: &'static str,
    /// Unity's name of the player, after that of its group.
    player: &'static str,
    pub file: &'static str,
}

const fn platform(targets: &'static [&'static str], [system, cpu, player, file]: [&'static str; 4]) -> Platform {
    Platform { targets, system, cpu, player, file }
}

const ANY_CPU: &str = "AnyCPU";

const PLATFORMS: &[Platform] = &[
    platform(&["x86_64-unknown-linux-gnu"], ["Linux", "x86_64", "Standalone: Linux64", "libsinew.so"]),
    platform(
        &["x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu"],
        ["Windows", "x86_64", "Standalone: Win64", "sinew.dll"],
    ),
    platform(&["aarch64-apple-darwin"], ["OSX", "ARM64", "Standalone: OSXUniversal", "libsinew.dylib"]),
    platform(&["x86_64-apple-darwin"], ["OSX", "x86_64", "Standalone: OSXUniversal", "libsinew.dylib"]),
    platform(&["universal-apple-darwin"], ["OSX", ANY_CPU, "Standalone: OSXUniversal", "libsinew.dylib"]),
    platform(&["aarch64-apple-ios"], ["iOS", ANY_CPU, "iPhone: iOS", "libsinew.a"]),
    platform(&["aarch64-linux-android"], ["Android", "ARM64", "Android: Android", "libsinew.so"]),
    platform(&["armv7-linux-androideabi"], ["Android", "ARMv7", "Android: Android", "libsinew.so"]),
    platform(&["x86_64-linux-android"], ["Android", "X86_64", "Android: Android", "libsinew.so"]),
];

impl Platform {
    pub fn of(target: &str) -> Result<&'static Self> {
        PLATFORMS.iter().find(|platform| platform.targets.contains(&target)).ok_or_else(|| {
            let known: Vec<&str> = PLATFORMS.iter().flat_map(|platform| platform.targets).copied().collect();
            format!("the Unity package has no place for {target}; it takes {}", known.join(", ")).into()
        })
    }

    /// Whether one player would get both.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.system == other.system && (self.cpu == other.cpu || [self.cpu, other.cpu].contains(&ANY_CPU))
    }

    /// Its library's place in the package.
    pub fn path(&self) -> String {
        format!("Plugins/{}/{}/{}", self.system, self.cpu, self.file)
    }

    fn importer(&self) -> String {
        let entry = |name: &str, is_enabled: bool, settings: &str| {
            let enabled = u8::from(is_enabled);
            format!("  - first:\n      {name}\n    second:\n      enabled: {enabled}\n      settings:{settings}\n")
        };
        let setting = |key: &str, value: &str| format!("\n        {key}: {value}");
        let (cpu, is_desktop) = (setting("CPU", self.cpu), self.player.starts_with("Standalone"));
        let editor = cpu.clone() + &setting("DefaultValueInitialized", "true");
        let editor = editor + &setting("OS", if is_desktop { self.system } else { "AnyOS" });
        [
            "PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  isOverridable: 0\n  platformData:\n".into(),
            entry("Any: ", false, " {}"),
            entry("Editor: Editor", is_desktop, &editor),
            entry(self.player, true, &cpu),
        ]
        .concat()
    }
}

/// Gives everything in a folder of the package its .meta file. `folder` is empty, or ends in a slash.
pub fn write_all(package: &Path, folder: &str) -> Result<()> {
    for entry in fs::read_dir(package.join(folder))?.collect::<std::io::Result<Vec<_>>>()? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with('~') || name.starts_with('.') {
            continue;
        }
        let path = format!("{folder}{name}");
        let importer = if entry.path().is_dir() {
            write_all(package, &format!("{path}/"))?;
            "folderAsset: yes\n".into()
        } else {
            PLATFORMS.iter().find(|platform| platform.path() == path).map(Platform::importer).unwrap_or_default()
        };
        // Scenes refer to a script by its GUID, which must therefore outlast a move to another folder.
        let guid = guid(if name.ends_with(".cs") && name.starts_with("Sinew") { &name } else { &path });
        let text = format!("fileFormatVersion: 2\nguid: {guid:032x}\n{importer}");
        write(&package.join(format!("{path}.meta")), text.as_bytes())?;
    }
    Ok(())
}

/// FNV-1a of 128 bits. Changing it would break every project that uses the package.
fn guid(key: &str) -> u128 {
    const START: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let bytes = key.bytes().chain(super::NAME.bytes());
    bytes.fold(START, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME))
}
