//! Stable keys: names for nodes that survive edits elsewhere in the story.
//!
//! A key is a hash of the node's `id`, or else of its block's id, its own content and how many
//! identical nodes come before it in the block. Keys are derived from the code when asked for,
//! because storing eight bytes beside each line would grow a pack by a third.

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Cursor, Instruction, Operand, Part, Source, Tables, records};

/// A node's key, and where its last instruction ends.
#[derive(Clone, Copy)]
pub(crate) struct NodeKey {
    pub end: usize,
    pub key: u64,
}

pub(crate) fn key_of_id(id: &str) -> u64 {
    xxh3_64(id.as_bytes())
}

/// The keys of a block's nodes, in the order of their code.
pub(crate) fn block_keys(tables: &Tables<'_>, block: u32) -> Vec<NodeKey> {
    let seed = xxh3_64(tables.block_ids.get(block).as_bytes());
    let mut cursor = Cursor::new(tables.code, tables.blocks[block as usize].start.get() as usize);
    let mut node = Content { tables, id: "", bytes: Vec::new() };
    let mut occurrences = HashMap::<u64, u64>::default();
    let mut keys = Vec::new();
    while let Some(instruction) = cursor.read_instruction().filter(|read| *read != Instruction::End)
    {
        if !node.absorb(instruction) {
            continue;
        }
        let key = if node.id.is_empty() {
            let content = xxh3_64_with_seed(&node.bytes, seed);
            let seen = occurrences.entry(content).or_default();
            *seen += 1;
            xxh3_64_with_seed(&seen.to_le_bytes(), content)
        } else {
            key_of_id(node.id)
        };
        keys.push(NodeKey { end: cursor.at, key });
        node.id = "";
        node.bytes.clear();
    }
    keys
}

/// What a node says, with names in place of the numbers that depend on the rest of the pack.
struct Content<'t, 'a> {
    tables: &'t Tables<'a>,
    id: &'a str,
    bytes: Vec<u8>,
}

impl<'a> Content<'_, 'a> {
    /// Takes in one instruction, and says whether it completes a node.
    fn absorb(&mut self, instruction: Instruction<'a>) -> bool {
        use Instruction as I;
        let Tables { words, variables, block_ids, functions, definitions, .. } = *self.tables;
        if let I::Id { id } | I::Line { id, .. } | I::Option { id, .. } = instruction {
            self.id = id;
        }
        match instruction {
            I::Say { who, text } => self.add(&["say", words.get(who), text]),
            I::Line { who, text, .. } => self.add(&["say", words.get(who.unwrap_or(0)), text]),
            I::Option { text, .. } => self.add(&["option", text]),
            I::Command { name, content, .. } => {
                self.add(&["command", &words.get(name).to_ascii_lowercase()]);
                self.add_parts(content);
            }
            I::Camera { action, content, .. } => {
                self.add(&[action.name()]);
                self.add_parts(content);
            }
            I::Wait { clock, .. } => self.add(&["wait", clock.name()]),
            I::Set { variable } => self.add(&["set", variables.get(variable)]),
            I::Goto { block, .. } => self.add(&["goto", block_ids.get(block)]),
            I::Call { block, .. } => self.add(&["call", block_ids.get(block)]),
            I::Suspend { .. } => self.add(&["suspend"]),
            I::Fallback { .. } => self.add(&["fallback"]),
            I::Return | I::Exit | I::Body | I::Choice | I::Pick => {
                instruction.write(&mut self.bytes)
            }
            _ => {
                match instruction {
                    // What came before was the node's `if`, which may change without renaming it.
                    I::Guard { .. } | I::Enable => self.bytes.clear(),
                    I::Push { .. } | I::Format { .. } => instruction.write(&mut self.bytes),
                    I::Load { variable } => self.add(&["load", variables.get(variable)]),
                    I::Visits { block } => self.add(&["visits", block_ids.get(block)]),
                    I::Ask { function, .. } => self.add(&["ask", functions.get(function)]),
                    I::Experience { is } => {
                        self.add(&["experience", is.map_or("", |is| definitions.name(is))])
                    }
                    I::Apply { operator, .. } => operator.write(&mut self.bytes),
                    I::ShortCircuit { when, .. } => when.write(&mut self.bytes),
                    _ => {}
                }
                return false;
            }
        }
        true
    }

    fn add(&mut self, words: &[&str]) {
        words.iter().for_each(|word| word.write(&mut self.bytes));
    }

    /// Summed, so that the order of attributes does not matter.
    fn add_parts(&mut self, content: &str) {
        let (mut sum, mut element, mut bytes) = (0u64, 0, Vec::new());
        for part in records(content) {
            let (name, source) = match part {
                Part::Argument { source: Source::Default { .. }, .. } => continue,
                Part::Argument { name, source } => (name, Some(source)),
                Part::Text { source } => (0, Some(source)),
                Part::Child { name, .. } => {
                    element += 1;
                    (name, None)
                }
            };
            bytes.clear();
            self.tables.words.get(name).to_ascii_lowercase().as_str().write(&mut bytes);
            source.write(&mut bytes);
            sum = sum.wrapping_add(xxh3_64_with_seed(&bytes, element));
        }
        sum.write(&mut self.bytes);
    }
}
