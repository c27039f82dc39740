//! Generates the C header into Cargo's output folder. `cargo xtask header` copies it to `include/`,
//! and a test checks that the two match.

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    let header = PathBuf::from(std::env::var("OUT_DIR")?).join("cuelight.h");
    let mut config = cbindgen::Config::from_file("src/ffi/cbindgen.toml")?;
    config.header = Some(std::fs::read_to_string("src/ffi/preamble.h")?.trim_end().to_owned());
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(header);
    Ok(())
}
