use xshell::{Shell, TempDir};

use super::*;

fn package(files: &[(&str, &str)]) -> (Shell, TempDir) {
    let sh = Shell::new().unwrap();
    let folder = sh.create_temp_dir().unwrap();
    sh.change_dir(folder.path());
    for (name, text) in files {
        sh.write_file(name, text).unwrap();
    }
    (sh, folder)
}

#[test]
fn only_what_unity_imports_gets_a_meta() {
    let files = ["Runtime/A.cs", "Samples~/One/a.xml", "Documentation~/a.md", ".editorconfig"];
    let (_, folder) = package(&files.map(|name| (name, "")));
    let written = write_missing(folder.path()).unwrap();
    assert_eq!(written, ["Runtime", "Runtime/A.cs", "Samples~/One/a.xml"].map(PathBuf::from));
    check(folder.path()).unwrap();
}

#[test]
fn a_project_names_its_importer_whose_meta_is_never_rewritten() {
    let guid = "guid: 0123456789abcdef0123456789abcdef";
    let script = "[ScriptedImporter(1, \"cueproj\")]";
    let (sh, folder) = package(&[("a.cueproj", ""), ("B.cs", script), ("B.cs.meta", guid)]);
    write_missing(folder.path()).unwrap();
    assert_eq!(sh.read_file("B.cs.meta").unwrap(), guid);
    assert!(sh.read_file("a.cueproj.meta").unwrap().contains(guid));
}

#[test]
fn the_check_finds_missing_stray_and_copied_metas() {
    let guid = "guid: 0123456789abcdef0123456789abcdef";
    let (_, folder) = package(&[("a", ""), ("b", ""), ("b.meta", guid), ("c.meta", guid)]);
    let faults = check(folder.path()).unwrap_err().to_string();
    for fault in ["a.meta is missing", "c.meta has no asset", "b.meta and c.meta have the same"] {
        assert!(faults.contains(fault), "{faults}");
    }
}
