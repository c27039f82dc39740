//! `cuel play`: a host that runs one conversation, through one of three fronts.

mod answers;
pub mod json;
mod terminal;
mod transcript;

use std::io::{self, BufWriter, IsTerminal};

use clap::Args;
use cuelight::{
    Call, Choice, EndReason, Error, ErrorKind, Event, Node, Request, RunnerId, Stage, State, Task,
    TokenChange, Value,
};

use self::answers::Answers;
use crate::failure::{Failure, Outcome};
use crate::load::Loaded;

#[derive(Args)]
pub struct Options {
    /// The block to begin at [default: the first]
    #[arg(long, value_name = "BLOCK", allow_hyphen_values = true)]
    start: Option<String>,
    /// The experience that scripts find loaded [default: the project's]
    #[arg(long, value_name = "ID")]
    experience: Option<String>,
    /// Seeds `random` and `<pick>`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Picks to make, as indexes from 0 into the options shown. Unattended play stops when they run out
    #[arg(long, value_name = "0,1,0", value_delimiter = ',', value_parser = pick)]
    choose: Vec<Option<usize>>,
    /// Answers a function in place of its default. Repeat it for successive calls; the last stands
    #[arg(long, value_name = "NAME=VALUE")]
    answer: Vec<String>,
    /// Stop once this many lines have been shown
    #[arg(long, value_name = "N")]
    stop_after: Option<std::num::NonZeroU64>,
}

/// An empty list is no picks, as a script that joins them would write it.
fn pick(text: &str) -> Result<Option<usize>, std::num::ParseIntError> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose()
}

/// What the story does, in the order that a front hears of it.
enum Happening<'a> {
    /// Any node but a call.
    Node(Node<'a>),
    Answered(Call<'a>, Value<&'a str>),
    Moved(&'a str),
    Picked(Choice<'a>, usize),
    CameraTimedOut,
    /// The step is over, and another follows.
    Next,
    Exit,
    Failed(&'a Error, &'a str),
}

/// How a story is shown, and where the player's decisions come from.
trait Front {
    /// Returns false if the player has quit.
    fn show(&mut self, happening: Happening<'_>) -> io::Result<bool>;

    /// A pick, once those on the command line have run out. `None` stops.
    fn choose(&mut self, _: Choice<'_>) -> io::Result<Option<usize>> {
        Ok(None)
    }

    /// An answer for a function that has none from the command line or the script.
    fn ask(&mut self, _: Call<'_>) -> io::Result<Option<Value<String>>> {
        Ok(None)
    }

    fn flush(&mut self) -> io::Result<()>;
}

pub fn run(loaded: &Loaded, options: &Options, json: bool) -> Outcome {
    let first = loaded.pack.blocks().next();
    let start = options.start.as_deref().or(first).ok_or_else(|| {
        Failure::Content(
            "the project has no blocks; if they are not `<block>` elements, use --block".into(),
        )
    })?;
    let mut stage = Stage::new(loaded.pack.clone(), options.seed);
    stage.set_view_count(cuelight::limits::VIEWS)?;
    load_experience(&mut stage, options.experience.as_deref())?;
    let runner = stage.create_runner()?;
    stage.load_block(runner, start)?;
    let mut front: Box<dyn Front> = if json {
        Box::new(json::Json::new(BufWriter::new(io::stdout().lock())))
    } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
        Box::new(terminal::Terminal::new())
    } else {
        Box::new(transcript::Transcript::new(BufWriter::new(io::stdout().lock())))
    };
    let answers = Answers::new(&options.answer, &loaded.pack)?;
    let played = Player { stage, runner, front: &mut *front, answers, options, loaded }.play();
    played.and(front.flush().map_err(Failure::from))
}

/// There is nothing here to load, so every request succeeds at once.
fn load_experience(stage: &mut Stage, id: Option<&str>) -> Outcome {
    match id {
        Some(id) => stage.load_experience(id, "")?,
        // A project need not have a default.
        None => _ = stage.assign_experience(),
    }
    while let Some(Task::Request(Request { ticket, .. })) = stage.poll_task() {
        stage.complete(ticket, Ok(()))?;
    }
    Ok(())
}

struct Player<'a> {
    stage: Stage,
    runner: RunnerId,
    front: &'a mut dyn Front,
    answers: Answers<'a>,
    options: &'a Options,
    loaded: &'a Loaded,
}

impl Player<'_> {
    fn play(&mut self) -> Outcome {
        let (mut picks, mut lines) = (self.options.choose.iter().flatten().copied(), 0);
        loop {
            let step = match self.stage.step(self.runner) {
                Ok(step) => step,
                Err(error) => return self.fail(&error),
            };
            let (state, mut seconds) = (step.state, 0.0);
            match step.node {
                Node::Call(call) => {
                    let answer = self.answers.answer(call, self.front)?;
                    self.front.show(Happening::Answered(call, answer.borrowed()))?;
                    self.stage.answer(self.runner, answer.borrowed())?;
                }
                node => {
                    lines += u64::from(matches!(node, Node::Line(_)));
                    if let Node::Suspension(suspension) = node {
                        seconds = suspension.wait.map_or(0.0, |(seconds, _)| seconds);
                    }
                    if !self.front.show(Happening::Node(node))?
                        || self.options.stop_after.is_some_and(|most| lines == most.get())
                    {
                        return Ok(());
                    }
                }
            }
            let goes_on = match state {
                State::Continue => true,
                State::Move => self
                    .front
                    .show(Happening::Moved(self.stage.block(self.runner)?.unwrap_or_default()))?,
                State::Next => self.front.show(Happening::Next)?,
                State::Choose => self.choose(picks.next())?,
                State::Suspend => self.resume(seconds)?,
                State::Exit => self.front.show(Happening::Exit).map(|_| false)?,
            };
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn choose(&mut self, given: Option<usize>) -> Outcome<bool> {
        let Some(choice) = self.stage.choice(self.runner)? else { return Ok(false) };
        let Some(pick) = given.map_or_else(|| self.front.choose(choice), |pick| Ok(Some(pick)))?
        else {
            return Ok(false);
        };
        if choice.options().nth(pick).is_some_and(|option| option.enabled) {
            self.front.show(Happening::Picked(choice, pick))?;
        }
        self.stage
            .choose(self.runner, pick)
            .map_err(|error| Failure::Call(format!("--choose: {error}")))?;
        Ok(true)
    }

    /// Lets a wait's time pass, and finishes whatever else the runner waits for.
    fn resume(&mut self, seconds: f64) -> Outcome<bool> {
        self.stage.tick(seconds, seconds)?;
        while let Some(event) = self.stage.poll() {
            if let Event::Camera { change: TokenChange::Ended(EndReason::TimedOut), .. } = event {
                self.front.show(Happening::CameraTimedOut)?;
            }
        }
        while let Some(ticket) = self.stage.tickets(self.runner)?.first().copied() {
            self.stage.resume(self.runner, ticket)?;
        }
        Ok(true)
    }

    fn fail(&mut self, error: &Error) -> Outcome {
        let Some((file, line)) = error.place().filter(|_| error.kind() == ErrorKind::Script) else {
            return Err(Failure::Content(error.to_string()));
        };
        let path = self.loaded.root.join(file);
        self.front.show(Happening::Failed(error, &path.to_string_lossy()))?;
        Err(Failure::Content(format!("{}:{line}: {}", path.display(), error.message())))
    }
}
