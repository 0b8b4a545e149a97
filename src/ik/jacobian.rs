//! Damped least squares: the smallest joint turns, weighed by mobility, that move every effector at once.

use std::ops::Range;

use glam::Vec3;

use super::limit::Freedom;
use super::linkage::{Linkage, Stance};
use super::search::{LEVER, Problem};
use super::turn;

/// Depth in an obstacle counts this many times a miss of the target, so the chain stops short rather than enter.
pub(super) const OBSTACLE_WEIGHT: f32 = 8.0;
const MAX_TOUCHES: usize = 16;
/// Bones within this share of the reach from an obstacle are watched, so that a step does not carry them into it.
const WATCHED_GAP: f32 = 0.1;
/// The most that a step tries to move an effector, as a share of the reach.
const LONGEST_STEP: f32 = 0.3;
/// Damping is this plus a share of the squared error, which keeps singular and unreachable poses calm.
const LEAST_DAMPING: f32 = 2e-5;
const DAMPING_PER_ERROR: f32 = 0.25;
/// How often a step is solved again after it ran into limits or obstacles.
const PASSES: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Column {
    node: usize,
    freedom: Freedom,
    /// In base space.
    axis: Vec3,
    /// 0 once the step has taken it to a limit.
    mobility: f32,
    angle: f32,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    /// How much it should change.
    wanted: f32,
    /// An obstacle's row takes part only once the step would otherwise end inside.
    active: bool,
}

/// One step's linear system. Lengths in it are shares of the reach.
#[derive(Debug, Default)]
pub(super) struct System {
    columns: Vec<Column>,
    columns_of: Vec<Range<usize>>,
    rows: Vec<Row>,
    /// Row by row.
    matrix: Vec<f32>,
    active: Vec<usize>,
    /// The lower triangle of J·W·Jᵀ + damping, then its Cholesky factor.
    factor: Vec<f32>,
    solution: Vec<f32>,
}

impl System {
    pub fn step(&mut self, problem: &Problem, size: f32, stance: &mut Stance) {
        let linkage = problem.linkage;
        self.find_columns(linkage, stance);
        if self.columns.is_empty() {
            return;
        }
        self.find_rows(problem, size, stance);
        let squares: f32 = self.rows.iter().filter(|row| row.active).map(|row| row.wanted * row.wanted).sum();
        for _ in 0..PASSES {
            self.solve(LEAST_DAMPING + DAMPING_PER_ERROR * squares.min(1.0));
            if !self.meet_bounds() {
                break;
            }
        }
        for &node in &linkage.turning {
            let columns = self.columns[self.columns_of[node].clone()].iter();
            let vector = columns.map(|column| column.freedom.axis * column.angle).sum();
            stance.set_rotation(linkage, node, turn::from_vector(vector) * stance.local[node].rotation);
        }
        stance.update(linkage, linkage.turning[0]);
    }

    fn find_columns(&mut self, linkage: &Linkage, stance: &Stance) {
        self.columns.clear();
        self.columns_of.clear();
        self.columns_of.resize(linkage.nodes.len(), 0..0);
        for &node in &linkage.turning {
            let (usage, parent) = (&linkage.nodes[node].usage, stance.parent_rotation(linkage, node));
            let first = self.columns.len();
            let column = |freedom: Freedom| Column {
                node,
                freedom,
                axis: parent * freedom.axis,
                mobility: usage.mobility,
                angle: 0.0,
            };
            match &usage.limit {
                Some(limit) => self.columns.extend(limit.freedoms(stance.local[node].rotation).map(column)),
                None => self.columns.extend(Vec3::AXES.map(Freedom::free).map(column)),
            }
            self.columns_of[node] = first..self.columns.len();
        }
    }

    fn find_rows(&mut self, problem: &Problem, size: f32, stance: &Stance) {
        let linkage = problem.linkage;
        // Room for the most rows there can be, so that a first touch in a later frame allocates nothing.
        let most = 6 * problem.effectors.len() + MAX_TOUCHES;
        make_room(&mut self.rows, most);
        make_room(&mut self.matrix, most * self.columns.len());
        make_room(&mut self.active, most);
        make_room(&mut self.factor, most * most);
        make_room(&mut self.solution, most);
        let swept =
            |column: &Column, point: Vec3| column.axis.cross(point - stance.model[column.node].translation) / size;
        for effector in problem.effectors {
            let point = stance.point(effector.node, effector.offset);
            let miss = ((effector.position - point) / size).clamp_length_max(LONGEST_STEP);
            self.push_rows(linkage, effector.node, miss.to_array(), true, |column| swept(column, point).to_array());
            if effector.rotation_weight > 0.0 {
                let weight = LEVER * effector.rotation_weight;
                let miss = turn::to_vector(effector.rotation * stance.model[effector.node].rotation.conjugate());
                let miss = miss.clamp_length_max(1.0) * weight;
                self.push_rows(linkage, effector.node, miss.to_array(), true, |column| {
                    (column.axis * weight).to_array()
                });
            }
        }
        let touches = |inside: bool| {
            let near = stance.touches(linkage, problem.obstacles).filter(|touch| touch.depth > -WATCHED_GAP * size);
            near.filter(move |touch| (touch.depth > 0.0) == inside)
        };
        for touch in touches(true).chain(touches(false)).take(MAX_TOUCHES) {
            let wanted = [OBSTACLE_WEIGHT * (touch.depth / size).min(LONGEST_STEP / OBSTACLE_WEIGHT)];
            let rate = |column: &Column| [OBSTACLE_WEIGHT * swept(column, touch.point).dot(touch.normal)];
            self.push_rows(linkage, touch.node, wanted, false, rate);
        }
    }

    /// Adds rows for something that rides on `node`. `rate` says how fast a column changes it.
    fn push_rows<const N: usize>(
        &mut self,
        linkage: &Linkage,
        node: usize,
        wanted: [f32; N],
        active: bool,
        rate: impl Fn(&Column) -> [f32; N],
    ) {
        let (first, width) = (self.matrix.len(), self.columns.len());
        self.matrix.resize(first + N * width, 0.0);
        self.rows.extend(wanted.map(|wanted| Row { wanted, active }));
        for column in linkage.upward(node).flat_map(|node| self.columns_of[node].clone()) {
            for (row, rate) in rate(&self.columns[column]).into_iter().enumerate() {
                self.matrix[first + row * width + column] = rate;
            }
        }
    }

    /// Finds the angles of the columns that are still free.
    fn solve(&mut self, damping: f32) {
        let Self { columns, rows, matrix, active, factor, solution, .. } = self;
        let width = columns.len();
        let rates = |row: usize| &matrix[row * width..][..width];
        columns.iter_mut().filter(|column| column.mobility > 0.0).for_each(|column| column.angle = 0.0);
        active.clear();
        active.extend((0..rows.len()).filter(|&row| rows[row].active));
        let count = active.len();
        factor.resize(count * count, 0.0);
        solution.resize(count, 0.0);
        for i in 0..count {
            for j in 0..=i {
                let products = rates(active[i]).iter().zip(rates(active[j])).zip(&*columns);
                let entry: f32 = products.map(|((a, b), column)| a * b * column.mobility).sum();
                let left = entry - dot(&factor[i * count..][..j], &factor[j * count..][..j]);
                factor[i * count + j] =
                    if i == j { (left.max(0.0) + damping).sqrt() } else { left / factor[j * count + j] };
            }
            let wanted = rows[active[i]].wanted - change(rates(active[i]), columns);
            solution[i] = (wanted - dot(&factor[i * count..][..i], &solution[..i])) / factor[i * count + i];
        }
        for i in (0..count).rev() {
            let later: f32 = (i + 1..count).map(|j| factor[j * count + i] * solution[j]).sum();
            solution[i] = (solution[i] - later) / factor[i * count + i];
        }
        for (&row, &amount) in active.iter().zip(&*solution) {
            columns
                .iter_mut()
                .zip(rates(row))
                .for_each(|(column, rate)| column.angle += column.mobility * rate * amount);
        }
    }

    /// Holds columns at the limits that they passed, and wakes the obstacles that were entered. Says whether any was.
    fn meet_bounds(&mut self) -> bool {
        let mut met = false;
        for column in &mut self.columns {
            let [low, high] = column.freedom.room;
            if !(low..=high).contains(&column.angle) {
                (column.angle, column.mobility, met) = (column.angle.max(low).min(high), 0.0, true);
            }
        }
        for (row, rates) in self.rows.iter_mut().zip(self.matrix.chunks(self.columns.len())) {
            if !row.active && change(rates, &self.columns) < row.wanted {
                (row.active, met) = (true, true);
            }
        }
        met
    }
}

fn make_room<T>(values: &mut Vec<T>, room: usize) {
    values.clear();
    values.reserve(room);
}

fn change(rates: &[f32], columns: &[Column]) -> f32 {
    rates.iter().zip(columns).map(|(rate, column)| rate * column.angle).sum()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
