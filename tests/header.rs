//! The committed C header is what cbindgen generates from the source.

const GENERATED: &str = include_str!(concat!(env!("OUT_DIR"), "/cuelight.h"));

#[test]
fn the_committed_header_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/cuelight.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(path, GENERATED).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == GENERATED, "run `cargo xtask header`");
}
