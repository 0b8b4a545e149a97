//! The two sections of a BVH file.

use glam::Vec3;

use super::scanner::Scanner;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_JOINTS, MAX_KEYS};
use crate::import::draft::Warnings;
use crate::import::names;
use crate::import::text::quote;

/// What a column of the motion sets, and along or about which axis (0 for X).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// Lower than its own index.
    pub parent: Option<u16>,
    pub offset: Vec3,
    pub end_site: Option<Vec3>,
    pub channels: Vec<Channel>,
    pub first_column: usize,
}

/// A take: the hierarchy, and one row of channel values for each frame.
pub(super) struct Take {
    pub nodes: Vec<Node>,
    pub frame_time: f64,
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Take {
    pub fn parse(text: &str, warnings: &mut Warnings) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let (nodes, columns) = hierarchy(&mut scanner)?;
        scanner.expect("Frames")?;
        scanner.accept(":");
        let declared = scanner.count("the number of frames")?;
        if !scanner.accept("FrameTime") {
            scanner.expect("Frame")?;
            scanner.expect("Time")?;
        }
        scanner.accept(":");
        let frame_time = scanner.number()?;
        let values = rows(&mut scanner, columns, declared, warnings)?;
        Ok(Self { nodes, frame_time, columns, values })
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns.max(1))
    }
}

/// Reads up to and including `MOTION`, and returns the nodes and the number of channels.
fn hierarchy(scanner: &mut Scanner) -> Result<(Vec<Node>, usize)> {
    scanner.accept("HIERARCHY");
    let (mut nodes, mut open, mut columns) = (Vec::<Node>::new(), Vec::<u16>::new(), 0);
    loop {
        let word = scanner.word();
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            ("ROOT", parent @ None) | ("JOINT", parent @ Some(_)) => {
                ensure!(nodes.len() < MAX_JOINTS, LimitExceeded, "it has more joints than the limit of {MAX_JOINTS}");
                let name = names::checked(scanner.name())?;
                scanner.expect("{")?;
                open.push(nodes.len() as u16);
                nodes.push(Node { name, parent, ..Node::default() });
            }
            ("OFFSET", Some(joint)) => nodes[joint as usize].offset = vector(scanner)?,
            ("CHANNELS", Some(joint)) if nodes[joint as usize].channels.is_empty() => {
                let node = &mut nodes[joint as usize];
                (node.channels, node.first_column) = (channels(scanner)?, columns);
                columns += node.channels.len();
            }
            ("END" | "ENDSITE", Some(joint)) => {
                scanner.name();
                scanner.expect("{")?;
                scanner.expect("OFFSET")?;
                nodes[joint as usize].end_site.get_or_insert(vector(scanner)?);
                scanner.expect("}")?;
            }
            ("}", Some(_)) => drop(open.pop()),
            ("MOTION", None) if !nodes.is_empty() => return Ok((nodes, columns)),
            (_, Some(joint)) => {
                let wanted = format!("JOINT, End Site or the \"}}\" of {}", quote(&nodes[joint as usize].name));
                return Err(scanner.unexpected(word, &wanted));
            }
            (_, None) => return Err(scanner.unexpected(word, if nodes.is_empty() { "ROOT" } else { "MOTION" })),
        }
    }
}

fn vector(scanner: &mut Scanner) -> Result<Vec3> {
    Ok(Vec3::new(scanner.number()? as f32, scanner.number()? as f32, scanner.number()? as f32))
}

fn channels(scanner: &mut Scanner) -> Result<Vec<Channel>> {
    let mut channels = Vec::new();
    for _ in 0..scanner.count("the number of channels")? {
        let word = scanner.word();
        channels.push(match word.to_ascii_lowercase().as_bytes().split_first() {
            Some((axis @ b'x'..=b'z', b"position")) => Channel::Position((axis - b'x').into()),
            Some((axis @ b'x'..=b'z', b"rotation")) => Channel::Rotation((axis - b'x').into()),
            Some((axis @ b'x'..=b'z', b"scale")) => Channel::Scale((axis - b'x').into()),
            _ => return Err(scanner.unexpected(word, "a channel such as Xposition or Zrotation")),
        });
    }
    Ok(channels)
}

/// Reads the whole rows. A short or long one before the end would shift every later value, and so is an error.
fn rows(scanner: &mut Scanner, columns: usize, declared: usize, warnings: &mut Warnings) -> Result<Vec<f32>> {
    let expected = declared.saturating_mul(columns);
    let mut values = Vec::with_capacity(expected.min(scanner.bytes_left() / 8));
    let (mut first_odd_line, mut lines_fit_rows) = (None, true);
    while scanner.find_word() {
        let (start, line) = (values.len(), *scanner);
        while scanner.find_word_in_line() {
            let mut after = *scanner;
            match after.number_here() {
                Ok(value) => values.push(value as f32),
                // A file can be cut off just after a sign.
                Err(_) if after.bytes_left() == 0 && matches!({ *scanner }.word(), "-" | "." | "-.") => {}
                Err(error) => return Err(error),
            }
            *scanner = after;
        }
        let fits = values.len() <= MAX_KEYS.saturating_mul(columns.max(1));
        ensure!(fits, LimitExceeded, "it has more frames than the limit of {MAX_KEYS}");
        let count = values.len() - start;
        if count != columns {
            first_odd_line.get_or_insert((line, count, start));
            lines_fit_rows &= columns > 0 && (start % columns + count <= columns || count == expected);
        }
    }
    if let Some((line, count, start)) = first_odd_line {
        let is_last_and_short = count < columns && start + count == values.len() && start > 0;
        let is_rewrapped = lines_fit_rows && values.len() == expected;
        if is_last_and_short {
            values.truncate(start);
            warnings.push(format!("the last row has {count} of {columns} values, and is left out"));
        } else if !is_rewrapped {
            return Err(line.error(format_args!("the row has {count} values, but there are {columns} channels")));
        }
    }
    if values.is_empty() && expected > 0 {
        return Err(scanner.unexpected("", "the first frame"));
    }
    if values.len() != expected {
        let found = values.len() / columns;
        warnings
            .push(format!("the header says {declared} frames, but the file has {found} whole rows, which are used"));
    }
    Ok(values)
}
