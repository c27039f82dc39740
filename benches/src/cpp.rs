//! What the C++ wrapper adds to a line. It is too little to time, so instructions are counted.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::table::{self, Target};
use crate::{Bench, figures, story};

const LINES: u32 = 50_000;

pub fn lines(bench: &Bench) -> Result<()> {
    let Some(program) = std::env::var_os("CUELIGHT_BENCH_CPP") else {
        table::figure("C++", "not measured: g++ or valgrind is missing");
        return Ok(());
    };
    let pack = story::compile(&story::standard(story::MEDIUM).xml)?;
    let pack = bench.file("cpp.cuepack", pack.bytes())?;
    let profile = bench.scratch.path().join("callgrind.out");
    let count = |way: &str, lines: u32| -> Result<[f64; 3]> {
        let mut callgrind = Command::new("valgrind");
        callgrind
            .arg("--tool=callgrind")
            .arg(format!("--callgrind-out-file={}", profile.display()));
        let [bytes, allocations] =
            figures(callgrind.arg(&program).arg(way).arg(&pack).arg(lines.to_string()))?;
        let report = std::fs::read_to_string(&profile)?;
        let total = report.lines().find_map(|line| line.strip_prefix("totals: "));
        Ok([total.context("callgrind gave no total")?.parse()?, bytes, allocations])
    };
    // The difference between two runs leaves out starting up.
    let measure = |way: &str| -> Result<[f64; 3]> {
        let ([short, ..], [long, bytes, allocations]) =
            (count(way, LINES)?, count(way, 2 * LINES)?);
        Ok([(long - short) / f64::from(LINES), bytes, allocations])
    };
    let [[c, text, _], steps, talk] = [measure("c")?, measure("steps")?, measure("conversation")?];
    ensure!(steps[1] == text && talk[1] == text, "C and C++ played different stories");
    table::instructions("A line through C++, with range-for", steps[0], c, Target::AtMost(1.1));
    table::instructions(
        "A line through C++, to a `Conversation`'s lambda",
        talk[0],
        c,
        Target::None,
    );
    table::zero("Allocations that C++ adds to those", steps[2] + talk[2]);
    Ok(())
}
