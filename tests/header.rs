//! The committed C header and C# imports are what the Rust source generates.

use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HEADER: &str = include_str!(concat!(env!("OUT_DIR"), "/cuelight.h"));

fn check(file: &str, generated: &str) {
    let path = Path::new(ROOT).join(file);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "run `cargo xtask header`");
}

fn imports() -> String {
    let mut sources: Vec<_> = std::fs::read_dir(Path::new(ROOT).join("src/ffi"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect();
    sources.sort();
    let output = tempfile::NamedTempFile::new().unwrap();
    sources
        .into_iter()
        .fold(csbindgen::Builder::default(), |builder, path| builder.input_extern_file(path))
        .csharp_namespace("Cuelight.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("cuelight")
        .csharp_dll_name_if("(UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("CUE_"))
        .generate_csharp_file(output.path())
        .unwrap();
    // csbindgen copies Rust's raw identifiers as they are.
    std::fs::read_to_string(output.path()).unwrap().replace("r#type", "type")
}

#[test]
fn the_committed_header_is_current() {
    check("include/cuelight.h", HEADER);
}

#[test]
fn the_committed_imports_are_current() {
    check("bindings/unity/Runtime/Core/Interop/Native.g.cs", &imports());
}
