//! Shot lists: a table with a row for each clip.

use sinew::Result;

use super::cells;
use super::table::{self, Row, letters};
use crate::scene::check::{At, invalid};

/// One row of a shot list. Frames count from 0, on the take's own clock.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shot {
    /// The row's number, as a spreadsheet shows it.
    pub row: usize,
    /// The file. `file#clip` picks one of several clips in it.
    pub take: String,
    /// The clip's name, if it is not the take's.
    pub name: Option<String>,
    /// The first frame to keep.
    pub first: Option<u32>,
    /// The last frame to keep.
    pub last: Option<u32>,
    /// The frame from which another clip may take over.
    pub cut: Option<u32>,
    /// Whether it repeats.
    pub looping: bool,
    /// How many times as fast it plays.
    pub speed: Option<f32>,
    /// Whether left and right are swapped.
    pub mirror: bool,
    /// The rate at which it was really captured.
    pub fps: Option<f32>,
    /// Words to file it under.
    pub tags: Vec<String>,
}

/// A parsed shot list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShotList {
    /// In the table's order.
    pub shots: Vec<Shot>,
    /// The headings that mean nothing here, such as that of a column of notes.
    pub ignored: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    Take,
    Name,
    First,
    Last,
    Cut,
    Loop,
    Speed,
    Mirror,
    Fps,
    Tags,
}

/// Each column's headings, without case, spaces or punctuation. The first is the one that messages use.
const HEADINGS: [(Column, &[&str]); 10] = [
    (Column::Take, &["take", "file", "takefile", "filename", "source", "sourcefile", "path"]),
    (Column::Name, &["name", "clip", "clipname", "shot", "shotname"]),
    (Column::First, &["first", "firstframe", "start", "startframe", "in", "from"]),
    (Column::Last, &["last", "lastframe", "end", "endframe", "out", "to"]),
    (Column::Cut, &["cut", "cutframe"]),
    (Column::Loop, &["loop", "looping", "loops", "looped"]),
    (Column::Speed, &["speed", "playbackspeed"]),
    (Column::Mirror, &["mirror", "mirrored"]),
    (Column::Fps, &["fps", "truefps", "sourcefps", "framerate", "trueframerate", "truerate", "rate"]),
    (Column::Tags, &["tags", "tag"]),
];

fn column(heading: &str) -> Option<Column> {
    let letters = letters(heading);
    HEADINGS.iter().find(|(_, names)| names.contains(&letters.as_str())).map(|&(column, _)| column)
}

pub(super) fn names_takes(heading: &str) -> bool {
    column(heading) == Some(Column::Take)
}

pub(super) fn is_header(row: &Row) -> bool {
    row.cells.iter().any(|cell| names_takes(cell))
}

impl ShotList {
    /// Reads a table that is separated by commas, semicolons, tabs or bars. An error names the row.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let known = |row: &Row| row.cells.iter().filter_map(|cell| column(cell)).count();
        let tables = table::readings(bytes)?;
        let headers = tables.iter().flat_map(|(_, rows)| (0..rows.len()).rev().map(move |index| &rows[index..]));
        let Some([header, body @ ..]) = headers.filter(|rows| is_header(&rows[0])).max_by_key(|rows| known(&rows[0]))
        else {
            return Err(invalid(
                "no row has the headings: `take`, and any of `name`, `first`, `last`, `cut`, `loop`, `speed`, `mirror`, `fps` and `tags`",
            ));
        };
        table::check_size(header, body)?;
        let mut list = Self::default();
        let columns = list.columns(header).at(format_args!("row {}", header.number))?;
        for row in body {
            let repeats_header = row.cells.iter().map(|cell| column(cell)).eq(columns.iter().copied());
            if !row.is_remark() && !repeats_header {
                list.shots.push(shot(row, header, &columns).at(format_args!("row {}", row.number))?);
            }
        }
        if list.shots.is_empty() {
            return Err(invalid(format!("there are no shots below the headings in row {}", header.number)));
        }
        Ok(list)
    }

    fn columns(&mut self, header: &Row) -> Result<Vec<Option<Column>>> {
        let columns: Vec<Option<Column>> = header.cells.iter().map(|cell| column(cell)).collect();
        for (index, heading) in header.cells.iter().enumerate().filter(|(_, heading)| !heading.is_empty()) {
            if columns[index].is_some() {
                if let Some(earlier) = columns[..index].iter().position(|it| *it == columns[index]) {
                    return Err(invalid(format!(
                        "\"{}\" and \"{heading}\" are the same column",
                        header.cells[earlier]
                    )));
                }
                continue;
            }
            let is_near = |name: &&str| name.len() > 3 && strsim::damerau_levenshtein(name, &letters(heading)) == 1;
            let missing = HEADINGS.iter().filter(|(column, _)| !columns.contains(&Some(*column)));
            if let Some((_, names)) =
                missing.into_iter().find(|(_, names)| letters(heading) != "date" && names.iter().any(is_near))
            {
                return Err(invalid(format!("there is no column \"{heading}\"; did you mean \"{}\"?", names[0])));
            }
            self.ignored.push(heading.clone());
        }
        Ok(columns)
    }
}

fn shot(row: &Row, header: &Row, columns: &[Option<Column>]) -> Result<Shot> {
    row.check_width(columns.len())?;
    let mut shot = Shot { row: row.number, ..Shot::default() };
    for ((cell, column), heading) in row.cells.iter().zip(columns).zip(&header.cells) {
        if let Some(column) = column {
            shot.set(*column, cell).at(heading)?;
        }
    }
    if shot.take.is_empty() {
        return Err(invalid("it names no take"));
    }
    let frames = [("first", shot.first), ("cut", shot.cut), ("last", shot.last)];
    let frames: Vec<_> = frames.into_iter().filter_map(|(name, frame)| Some((name, frame?))).collect();
    match frames.windows(2).find(|pair| pair[0].1 > pair[1].1) {
        Some([(a, early), (b, late)]) => {
            Err(invalid(format!("the {a} frame, {early}, comes after the {b} frame, {late}")))
        }
        _ => Ok(shot),
    }
}

impl Shot {
    fn set(&mut self, column: Column, cell: &str) -> Result<()> {
        // An unclosed quote swallows the rows below it.
        if cell.contains('\n')
            && (column != Column::Tags || cell.lines().any(|line| line.matches([',', ';', '\t']).count() > 2))
        {
            return Err(invalid("the cell runs over several lines; is a quote left open?"));
        }
        match column {
            Column::Take => self.take = cell.into(),
            Column::Name => self.name = Some(cell.into()).filter(|_| !cell.is_empty()),
            _ if cells::is_blank(cell) => {}
            Column::First => self.first = Some(cells::frame(cell)?),
            Column::Last => self.last = Some(cells::frame(cell)?),
            Column::Cut => self.cut = Some(cells::frame(cell)?),
            Column::Loop => self.looping = cells::switch(cell, "loop")?,
            Column::Speed => self.speed = Some(cells::speed(cell)?),
            Column::Mirror => self.mirror = cells::switch(cell, "mirror")?,
            Column::Fps => self.fps = Some(cells::rate(cell)?),
            Column::Tags => self.tags = cells::tags(cell)?,
        }
        Ok(())
    }
}
