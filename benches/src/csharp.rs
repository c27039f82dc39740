//! A line through the C# API, beside the kind of runner that a team writes for itself.

use std::env::var_os;
use std::process::Command;

use anyhow::Result;

use crate::table::{self, Target};
use crate::{Bench, figures, story};

const RUNTIME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/csharp/projects/runtime.json");

pub fn lines(bench: &Bench) -> Result<()> {
    let [Some(assembly), Some(mono), Some(dotnet)] =
        ["ASSEMBLY", "MONO", "DOTNET"].map(|name| var_os(format!("CUELIGHT_BENCH_{name}")))
    else {
        table::figure("C#", "not measured: Mono and .NET are missing");
        return Ok(());
    };
    let story = bench.file("csharp.xml", story::standard(story::MEDIUM).xml.as_bytes())?;
    let run = |runtime: &mut Command| figures(runtime.arg(&assembly).arg(&story));
    let row = |job: &str, ours, peer, target| {
        table::faster(job, ours, "XDocument and reflection", peer, target)
    };

    let [peer, buffer, string, conversation, garbage] = run(&mut Command::new(&mono))?;
    row("A line on Mono, into a buffer", buffer, peer, Target::AtLeast(10.0));
    table::zero("Bytes of garbage in 1,000 of those lines", garbage);
    row("A line on Mono, as a string", string, peer, Target::AtLeast(5.0));
    row("A line on Mono, into a buffer from a `Conversation`", conversation, peer, Target::None);
    let [peer, buffer, ..] = run(Command::new(&mono).env("MONO_THREADS_SUSPEND", "preemptive"))?;
    row("A line on Mono with preemptive suspension, into a buffer", buffer, peer, Target::None);
    let [peer, buffer, ..] = run(Command::new(dotnet).args(["exec", "--runtimeconfig", RUNTIME]))?;
    row("A line on .NET 8, into a buffer", buffer, peer, Target::None);
    Ok(())
}
