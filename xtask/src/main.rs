//! The project's chores: `cargo xtask test | bench | header`.

mod c;
mod tools;

use std::path::Path;

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use crate::tools::Tools;

const USAGE: &str = "\
usage: cargo xtask test            lint, then run the Rust and C tests
       cargo xtask c               only the C tests
       cargo xtask bench [GROUP]   measure against peers and floors
       cargo xtask header          rewrite include/cuelight.h";

fn main() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut tools = Tools::default();
    match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", [])) => {
            lint(&sh, &mut tools)?;
            cmd!(sh, "cargo test --locked").run()?;
            c::test(&sh, &mut tools)?;
        }
        Some(("c", [])) => c::test(&sh, &mut tools)?,
        Some(("bench", groups)) => bench(&sh, &mut tools, groups)?,
        Some(("header", [])) => {
            cmd!(sh, "cargo test --test header").env("UPDATE_HEADER", "1").run()?
        }
        _ => bail!("{USAGE}"),
    }
    tools.report_skips();
    Ok(())
}

fn lint(sh: &Shell, tools: &mut Tools) -> Result<()> {
    if tools.component(sh, "rustfmt", "fmt")? {
        cmd!(sh, "cargo fmt --all --check").run()?;
    }
    if tools.component(sh, "clippy", "clippy")? {
        cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
        cmd!(sh, "cargo clippy --locked --no-default-features -- -D warnings").run()?;
    }
    cmd!(sh, "cargo doc --locked --lib --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    c::lint(sh, tools)
}

fn bench(sh: &Shell, tools: &mut Tools, groups: &[String]) -> Result<()> {
    if !tools.program(sh, "cc", "gcc")? {
        bail!("the benchmarks need a C compiler");
    }
    let release = c::build_library(sh)?;
    let host = c::build_program(sh, &release, "bench", &sh.read_dir("benches/c")?)?;
    let cuel = release.join("cuel");
    Ok(cmd!(sh, "cargo run --release --package cuelight-bench -- {host} {cuel} {groups...}")
        .run()?)
}
