//! Lays out the Unreal plugin.

use std::path::Path;

use anyhow::{Result, ensure};
use cargo_metadata::Metadata;
use xshell::Shell;

use super::native::Libraries;
use super::{archive, copy_folder, notices, staging_folder, version};
use crate::unreal::PLUGIN;

pub fn check_manifest(sh: &Shell, metadata: &Metadata) -> Result<()> {
    let path = format!("{PLUGIN}/Cuelight.uplugin");
    let manifest: serde_json::Value = serde_json::from_str(&sh.read_file(&path)?)?;
    let wanted = version(metadata)?;
    ensure!(manifest["VersionName"] == *wanted, "{path}: VersionName is not \"{wanted}\"");
    Ok(())
}

/// Writes the plugin into the folder `output`.
pub fn write(
    sh: &Shell,
    metadata: &Metadata,
    libraries: &[Libraries],
    output: &Path,
) -> Result<()> {
    let (root, plugin) = (sh.current_dir(), staging_folder(sh, "Cuelight")?);
    let external = plugin.join("Source/ThirdParty/CuelightLibrary");
    copy_folder(sh, &root.join(PLUGIN), &plugin)?;
    copy_folder(sh, &root.join("docs"), &plugin.join("Documentation"))?;
    copy_folder(sh, &root.join("include"), &external.join("include"))?;
    copy_folder(sh, &root.join("bindings/cpp/cuelight"), &external.join("include/cuelight"))?;
    sh.copy_file("bindings/cpp/cuelight.hpp", external.join("include"))?;
    for Libraries { platform, folder, .. } in libraries {
        let file = platform.engine_library();
        let to = sh.create_dir(external.join("lib").join(platform.name()))?;
        sh.copy_file(folder.join(file), &to)?;
        if file == "cuelight.dll" {
            sh.copy_file(folder.join("cuelight.dll.lib"), &to)?;
        }
    }
    notices::write(sh, metadata, &notices::library_crates(sh, libraries)?, libraries, &plugin)?;
    archive::write_zip(&plugin, &output.join(format!("cuelight-unreal-{}.zip", version(metadata)?)))
}
