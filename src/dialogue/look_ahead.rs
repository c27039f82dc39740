//! The lines and commands that a runner may reach next, found without evaluating anything.

use std::collections::{HashSet, VecDeque};

use super::memory::Memory;
use super::node::{Command, Element, Line, Node};
use super::runner::{Phase, Runner};
use crate::limits;
use crate::pack::{Cursor, Instruction, PLACEHOLDER, Tables};
use crate::span::Span;

/// A place in the code, and which entry of `returns` it goes back to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Path {
    at: usize,
    back: Option<usize>,
}

/// The buffers of a look-ahead. Keep one and it allocates nothing once it has grown.
#[derive(Default)]
pub struct LookAhead {
    /// Paths with fewer nodes before them come first.
    queue: VecDeque<Path>,
    seen: HashSet<Path>,
    returns: Vec<Path>,
    /// Each node's instruction, and its text if that had to be rewritten.
    found: Vec<(usize, Span)>,
    reported: HashSet<usize>,
    text: String,
}

impl LookAhead {
    /// Follows every branch from where `runner` is, except those whose `once` is spent.
    pub(crate) fn search(
        &mut self,
        runner: &Runner,
        wanted: usize,
        tables: &Tables<'_>,
        memory: &Memory,
    ) {
        self.start(runner);
        let mut allowance = limits::LOOK_AHEAD_INSTRUCTIONS;
        while let Some(path) = self.queue.pop_front().filter(|_| self.found.len() < wanted) {
            if self.seen.insert(path) {
                self.follow(path, tables, memory, &mut allowance);
            }
        }
    }

    fn start(&mut self, runner: &Runner) {
        self.queue.clear();
        self.seen.clear();
        self.returns.clear();
        self.found.clear();
        self.reported.clear();
        self.text.clear();
        if runner.block().is_none() {
            return;
        }
        let mut back = None;
        if let Some(work) = &runner.work {
            for caller in &work.callers {
                self.returns.push(Path { at: caller.at as usize, back });
                back = Some(self.returns.len() - 1);
            }
            // A call may have paused a choice or a pick after some candidates were gathered.
            let options =
                work.menu.offered.iter().filter(|option| option.enabled).map(|option| option.body);
            let bodies =
                options.chain(work.menu.fallback.filter(|_| runner.phase != Phase::Choosing));
            let gathered = bodies
                .filter(|_| work.menu.is_open)
                .chain(work.alternatives.iter().map(|other| other.body));
            self.queue.extend(gathered.map(|at| Path { at, back }));
        }
        if runner.phase != Phase::Choosing {
            self.queue.push_back(Path { at: runner.at as usize, back });
        }
    }

    /// Reads from `path` to the first node or branch.
    fn follow(
        &mut self,
        Path { at, back }: Path,
        tables: &Tables<'_>,
        memory: &Memory,
        allowance: &mut usize,
    ) -> Option<()> {
        use Instruction as I;
        let mut code = Cursor::new(tables.code, at);
        let start_of = |block: u32| Some(tables.blocks.get(block as usize)?.start.get() as usize);
        let (first, second) = loop {
            *allowance = allowance.checked_sub(1)?;
            let start = code.at;
            match code.read()? {
                I::Say { .. } | I::Command { .. } | I::Line { values: 0, .. } => {
                    return self.report(start, "", code.at, back);
                }
                I::Line { text, .. } => return self.report(start, text, code.at, back),
                I::Once { flag, skip }
                | I::Spend { flag, skip }
                | I::Option { flag: Some(flag), skip, .. }
                    if memory.is_used(flag) =>
                {
                    break (code.after(skip), None);
                }
                I::Jump { skip } => break (code.after(skip), None),
                I::Guard { skip }
                | I::Test { skip }
                | I::Option { skip, .. }
                | I::Fallback { skip }
                | I::Alternative { skip, .. } => {
                    break (code.at, Some(code.after(skip)));
                }
                I::Goto { block, .. } => break (start_of(block)?, None),
                I::Call { block, .. } => {
                    return self.call(start_of(block)?, Path { at: code.at, back }, allowance);
                }
                I::End | I::Return => {
                    self.queue.push_front(self.returns[back?]);
                    return None;
                }
                I::Exit => return None,
                _ => {}
            }
        };
        second.into_iter().chain([first]).for_each(|at| self.queue.push_front(Path { at, back }));
        None
    }

    fn call(&mut self, callee: usize, after: Path, allowance: &mut usize) -> Option<()> {
        // A recursive call reaches nothing that the one around it does not.
        for outer in std::iter::successors(after.back, |index| self.returns[*index].back) {
            *allowance = allowance.checked_sub(1)?;
            if self.returns[outer].at == after.at {
                self.queue.push_front(Path { at: callee, back: Some(outer) });
                self.queue.push_back(after);
                return None;
            }
        }
        self.returns.push(after);
        self.queue.push_front(Path { at: callee, back: Some(self.returns.len() - 1) });
        None
    }

    fn report(
        &mut self,
        node: usize,
        template: &str,
        next: usize,
        back: Option<usize>,
    ) -> Option<()> {
        if self.reported.insert(node) {
            let start = self.text.len();
            for (index, piece) in template.split(PLACEHOLDER).enumerate() {
                self.text.extend([if index == 0 { "" } else { "{}" }, piece]);
            }
            self.found.push((node, Span::new(start, self.text.len())));
        }
        self.queue.push_back(Path { at: next, back });
        None
    }

    pub(crate) fn nodes<'a>(
        &'a self,
        tables: &'a Tables<'a>,
    ) -> impl ExactSizeIterator<Item = Node<'a>> {
        let words = tables.words;
        self.found.iter().map(move |(at, rewritten)| match Cursor::new(tables.code, *at).read() {
            Some(Instruction::Say { who, text }) => {
                Node::Line(Line { who: words.get(who), text, ..Line::default() })
            }
            Some(Instruction::Line { who, id, voice, tags, values, text, .. }) => {
                let text = if values == 0 { text } else { &self.text[rewritten.range()] };
                Node::Line(Line { who: words.get(who), text, id, voice, tags: words.get(tags) })
            }
            Some(Instruction::Command { name, content, .. }) => Node::Command(Command {
                element: Element::new(words.get(name), content, tables, None),
                ticket: None,
            }),
            _ => Node::None,
        })
    }
}
