//! Stands in for Unreal's header tool: it checks a few of its rules, and writes `.generated.h`.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::Shell;

pub fn generate(sh: &Shell, header: &Path, output: &Path) -> Result<()> {
    let name = header.file_stem().context("a header has no name")?.to_string_lossy();
    let text = sh.read_file(header)?;
    if text.contains("GENERATED_BODY") {
        let generated = bodies(&name, &text).with_context(|| header.display().to_string())?;
        sh.write_file(output.join(format!("{name}.generated.h")), generated)?;
    }
    Ok(())
}

fn bodies(name: &str, text: &str) -> Result<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let last = lines.iter().rfind(|line| line.starts_with("#include"));
    ensure!(
        last.is_some_and(|line| line.contains(&format!("\"{name}.generated.h\""))),
        "its generated header must be the last include"
    );
    let mut generated = format!("#undef TEST_FILE\n#define TEST_FILE {name}\n");
    let mut body = String::new();
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).unwrap_or(&"");
        if (line.starts_with("UPROPERTY") || line.starts_with("UFUNCTION"))
            && line.contains("Blueprint")
        {
            ensure!(line.contains("Category"), "`{next}` needs a category");
            let declared = next.split('{').next().unwrap_or(next);
            ensure!(
                !["uint32", "uint64", "std::", "cue::"].iter().any(|kind| declared.contains(kind)),
                "Blueprints lack a type in `{next}`"
            );
        } else if line.starts_with("UCLASS") {
            let (head, bases) = next.split_once(" : public ").context("a UCLASS needs a base")?;
            let class = head.rsplit(' ').next().unwrap_or(head);
            let base = bases.split(',').next().unwrap_or(bases);
            ensure!(class[..1] == base[..1], "{class} needs the prefix of {base}");
            body = format!(
                "public: using Super = {base}; using ThisClass = {class}; static UClass* StaticClass() {{ return &TestClass<{class}>; }} private:"
            );
        } else if *line == "GENERATED_BODY()" {
            writeln!(generated, "#define {name}_{} {}", index + 1, std::mem::take(&mut body))?;
        }
    }
    Ok(generated)
}
