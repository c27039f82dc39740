//! Finds the tools that the checks need, and installs those that it can.

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

/// A tool that cannot be had is a loud skip, and in CI a failure.
#[derive(Default)]
pub struct Tools {
    skipped: Vec<String>,
    has_updated_apt: bool,
}

impl Tools {
    /// Whether `program` can be run, after trying to install its Debian `package`.
    pub fn program(&mut self, sh: &Shell, program: &str, package: &str) -> Result<bool> {
        let is_there = || succeeds(cmd!(sh, "{program} --version"));
        let is_root = || cmd!(sh, "id -u").quiet().read().is_ok_and(|user| user == "0");
        if !is_there() && is_root() && succeeds(cmd!(sh, "apt-get --version")) {
            if !std::mem::replace(&mut self.has_updated_apt, true) {
                cmd!(sh, "apt-get update -qq").ignore_status().run()?;
            }
            cmd!(sh, "apt-get install -y -qq {package}")
                .env("DEBIAN_FRONTEND", "noninteractive")
                .ignore_status()
                .run()?;
        }
        self.settle(program, is_there())
    }

    /// The same for a part of the Rust toolchain that provides `cargo subcommand`.
    pub fn component(&mut self, sh: &Shell, component: &str, subcommand: &str) -> Result<bool> {
        let is_there = || succeeds(cmd!(sh, "cargo {subcommand} --version"));
        if !is_there() && succeeds(cmd!(sh, "rustup --version")) {
            cmd!(sh, "rustup component add {component}").ignore_status().run()?;
        }
        self.settle(component, is_there())
    }

    fn settle(&mut self, name: &str, is_there: bool) -> Result<bool> {
        if !is_there && std::env::var_os("CI").is_some() {
            bail!("{name} is missing and could not be installed");
        } else if !is_there {
            self.skipped.push(name.to_owned());
        }
        Ok(is_there)
    }

    pub fn report_skips(&self) {
        for name in &self.skipped {
            eprintln!(
                "\n!!! SKIPPED every check that needs {name}. Install it and run this again. !!!"
            );
        }
    }
}

fn succeeds(command: xshell::Cmd<'_>) -> bool {
    command.quiet().ignore_stdout().ignore_stderr().run().is_ok()
}
