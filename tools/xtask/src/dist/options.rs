//! What to build, and for which target.

use std::path::PathBuf;
use std::process::Command;

use super::system::output_of;
use crate::Result;

#[derive(Clone, Debug)]
pub struct Options {
    /// The Rust target.
    pub target: String,
    /// Whether that was asked for, in which case cargo builds in a folder of its name.
    pub is_cross: bool,
    pub profile: String,
    /// The C library's, between commas.
    pub features: String,
    pub static_crt: bool,
    /// A folder that cargo has built in already.
    pub built: Option<PathBuf>,
    pub out: Option<PathBuf>,
}

impl Options {
    pub fn parse(arguments: &[&str]) -> Result<Self> {
        let mut options = Self {
            target: String::new(),
            is_cross: false,
            profile: "dist".into(),
            features: "default".into(),
            static_crt: false,
            built: None,
            out: None,
        };
        let mut arguments = arguments.iter();
        while let Some(&flag) = arguments.next() {
            let mut value = || arguments.next().map(|&it| it.to_owned()).ok_or_else(|| format!("{flag} needs a value"));
            match flag {
                "--target" => (options.target, options.is_cross) = (value()?, true),
                "--profile" => options.profile = value()?,
                "--features" => options.features = value()?,
                "--static-crt" => options.static_crt = true,
                "--built" => options.built = Some(std::path::absolute(value()?)?),
                "--out" => options.out = Some(std::path::absolute(value()?)?),
                _ => return Err(format!("there is no option {flag}: `cargo xtask` lists them").into()),
            }
        }
        if !options.is_cross {
            options.target = output_of(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().into();
        }
        if options.static_crt && !options.is_for("msvc") {
            return Err("--static-crt is for MSVC targets".into());
        }
        Ok(options)
    }

    pub fn is_for(&self, part: &str) -> bool {
        self.target.split('-').any(|own| own.starts_with(part))
    }

    /// A phone runs no command line, and a smaller library is for shipping in a game.
    pub fn has_command(&self) -> bool {
        self.features == "default" && !self.is_for("ios") && !self.is_for("android")
    }

    pub fn has_cpp(&self) -> bool {
        self.features.split(',').any(|feature| ["default", "meshopt"].contains(&feature))
    }

    pub fn command_name(&self) -> &'static str {
        if self.is_for("windows") { "sinew.exe" } else { "sinew" }
    }

    /// The static library's name, and then those of the shared one's files. iOS links statically.
    pub fn library_names(&self) -> &'static [&'static str] {
        match ["msvc", "windows", "ios", "apple"].into_iter().find(|part| self.is_for(part)) {
            Some("msvc") => &["sinew.lib", "sinew.dll", "sinew.dll.lib"],
            Some("windows") => &["libsinew.a", "sinew.dll", "libsinew.dll.a"],
            Some("ios") => &["libsinew.a"],
            Some(_) => &["libsinew.a", "libsinew.dylib"],
            None => &["libsinew.a", "libsinew.so"],
        }
    }

    /// What the static library needs, for pkg-config. SinewTargets.cmake has the same lists.
    pub fn system_libraries(&self) -> String {
        let (system, cpp) = match ["msvc", "windows", "apple", "android"].into_iter().find(|part| self.is_for(part)) {
            Some("msvc") => ("kernel32 ntdll userenv ws2_32 dbghelp", ""),
            Some("windows") => ("kernel32 ntdll userenv ws2_32 dbghelp", "stdc++"),
            Some("apple") => ("", "c++"),
            Some(_) => ("dl log m", "c++"),
            None => ("pthread dl m", "stdc++"),
        };
        let names = system.split_whitespace().chain(cpp.split_whitespace().filter(|_| self.has_cpp()));
        names.map(|name| format!("-l{name}")).collect::<Vec<_>>().join(" ")
    }

    pub fn feature_flags(&self) -> Vec<&str> {
        match self.features.as_str() {
            "default" => vec![],
            "none" => vec!["--no-default-features"],
            features => vec!["--no-default-features", "--features", features],
        }
    }
}
