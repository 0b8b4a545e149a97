//! What a model's URIs and paths can reach.

use std::path::{Path, PathBuf};

use sinew::Result;
use sinew::import::{self, Model, Options};

use crate::gltf_builder::arm;

const IMAGE: &[u8] = b"\x89PNG outside";

/// A folder that has `arm.bin` and `skin.png` beside the model's folder, and `my data/arm.bin` in it.
struct Site(PathBuf);

impl Site {
    fn new(name: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
        std::fs::create_dir_all(root.join("model/my data")).unwrap();
        for path in ["model/my data/arm.bin", "arm.bin"] {
            std::fs::write(root.join(path), arm([0, 1, 2]).buffer).unwrap();
        }
        std::fs::write(root.join("skin.png"), IMAGE).unwrap();
        Self(root)
    }

    fn load(&self, text: String, allow_outside_files: bool) -> Result<Model> {
        let (path, mut options) = (self.0.join("model/arm"), Options::default());
        options.allow_outside_files = allow_outside_files;
        std::fs::write(&path, text).unwrap();
        import::load(path, &options)
    }

    fn buffer(&self, uri: &str, allowed: bool) -> Result<Model> {
        self.load(arm([0, 1, 2]).text_with(uri), allowed)
    }

    #[track_caller]
    fn assert_refused(&self, uri: &str, allowed: bool, cause: &str) {
        let error = self.buffer(uri, allowed).map(drop).expect_err(uri);
        assert!(error.message().contains(cause), "{uri}: {error}");
    }

    /// `naming` makes a model whose one texture has a path.
    fn assert_image_needs_leave(&self, naming: impl Fn(&str) -> String) {
        let image = |model: &Model| model.meshes[0].mesh.source().material.texture.clone().map(|it| it.bytes.to_vec());
        for path in ["../skin.png".into(), "..\\skin.png".into(), self.0.join("skin.png").display().to_string()] {
            let model = self.load(naming(&path), false).unwrap();
            assert!(image(&model).is_none() && model.warnings[0].contains("outside"), "{path}: {:?}", model.warnings);
            assert_eq!(image(&self.load(naming(&path), true).unwrap()).as_deref(), Some(IMAGE), "{path}");
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

#[test]
fn files_in_the_folder_are_read_however_they_are_spelt() {
    let site = Site::new("inside");
    for uri in ["my%20data/arm.bin", "./my data/arm.bin", "my data\\arm.bin", "other/../my data//arm.bin"] {
        assert_eq!(site.buffer(uri, false).unwrap().clips[0].name, "arm", "{uri}");
    }
    site.assert_refused("missing.bin", false, "cannot read \"missing.bin\"");
    site.assert_refused("my data", false, "directory");
    let from_memory = import::from_bytes(arm([0, 1, 2]).text_with("arm.bin").as_bytes(), &Options::default());
    assert!(from_memory.unwrap_err().message().contains("from memory"));
}

#[test]
fn files_outside_it_are_read_only_if_that_is_allowed() {
    let site = Site::new("outside");
    let absolute = site.0.join("arm.bin").display().to_string();
    let relative = ["../arm.bin", "..\\arm.bin", "%2e%2e%2farm.bin", "%2E%2E%5Carm.bin", "my data/../../arm.bin"];
    let mut uris = Vec::from(relative.map(String::from));
    uris.extend([format!("file:///{}", absolute.trim_start_matches('/')), absolute]);
    #[cfg(unix)]
    for (link, target, uri) in [("link.bin", "../arm.bin", "link.bin"), ("up", "..", "up/arm.bin")] {
        std::os::unix::fs::symlink(target, site.0.join("model").join(link)).unwrap();
        uris.push(uri.into());
    }
    for uri in &uris {
        site.assert_refused(uri, false, "outside the model's folder; to read it, set allow_outside_files");
        assert_eq!(site.buffer(uri, true).unwrap().meshes.len(), 1, "{uri}");
    }
    for uri in ["../missing.bin", "Q:/arm.bin", "q:arm.bin", "Q%3A%5Carm.bin", "my data/arm.bin:stream"] {
        site.assert_refused(uri, false, "outside");
    }
}

#[test]
fn no_option_lets_a_model_name_a_host() {
    let site = Site::new("hosts");
    let starts =
        ["http://", "HTTPS://", "ftp://", "file://", "file:////", "//", "\\\\", "%5C%5C", "/\\", "\\??\\UNC\\"];
    for uri in starts.map(|start| format!("{start}host.invalid/arm.bin")) {
        [false, true].into_iter().for_each(|allowed| site.assert_refused(&uri, allowed, "never read"));
    }
}

#[test]
fn a_gltf_image_outside_is_left_out_with_a_warning() {
    Site::new("gltf-image").assert_image_needs_leave(|path| {
        let mut gltf = arm([0, 1, 2]);
        gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = serde_json::json!({"index": 0});
        gltf.json["textures"] = serde_json::json!([{"source": 0}]);
        gltf.json["images"] = serde_json::json!([{"uri": path}]);
        gltf.text()
    });
}

#[test]
#[cfg(feature = "fbx")]
fn an_fbx_texture_outside_is_left_out_with_a_warning() {
    Site::new("fbx-image").assert_image_needs_leave(|path| {
        let objects = format!(
            "Material: 3, \"Material::m\", \"\" {{ }}\nTexture: 4, \"Texture::t\", \"\" {{ RelativeFilename: \"{path}\" }}"
        );
        crate::fbx::triangle(&objects, "C: \"OO\",3,1\nC: \"OP\",4,3,\"DiffuseColor\"")
    });
}
