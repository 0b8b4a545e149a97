//! The host's orders, which wait for the next decide phase.

use glam::{DVec3, Vec3};

use super::Brain;
use super::report::Order;
use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure, error};
use crate::base::handle::Object;
use crate::base::limits::MAX_WAYPOINTS;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::space::query::{check_length, check_position};

/// What a mind is about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Task {
    #[default]
    None,
    Target {
        object: Object,
    },
    /// In the level's frame.
    Place {
        point: Vec3,
    },
    Wait,
}

persist_enum!(Task { 0 => None, 1 => Target { object }, 2 => Place { point }, 3 => Wait });

impl Task {
    pub fn target(self) -> Object {
        if let Self::Target { object } = self { object } else { Object::NULL }
    }

    pub fn leads_somewhere(self) -> bool {
        matches!(self, Self::Target { .. } | Self::Place { .. })
    }

    pub fn place(&mut self) -> Option<&mut Vec3> {
        if let Self::Place { point } = self { Some(point) } else { None }
    }

    pub fn is_sound(self) -> bool {
        !matches!(self, Self::Place { point } if !point.is_finite())
    }
}

#[derive(Debug, Default)]
pub(super) struct Orders {
    /// It stands until it is done or given up.
    pub task: Task,
    pub action: NameId,
    pub give_up: bool,
    /// Whether the host's path came since the last frame, and so is meant for the task that is ordered.
    pub new_path: bool,
}

persist_struct!(Orders { task, action, give_up, new_path });

impl Brain {
    /// Takes an order in the host's axes. Its objects are known to have lures.
    pub fn order(&mut self, order: &Order, inward: &AxisMap) -> Result<()> {
        let local = |point: DVec3| self.travel.local(inward.position(point));
        match *order {
            Order::Urge { target, urge } => {
                check_length("urge", urge)?;
                if let Some(level) = self.attention.notice(target, urge, 0.0, self.task.target()) {
                    (level.urge, level.shunned) = (urge, 0.0);
                }
            }
            Order::Attend(object) => self.orders.task = Task::Target { object },
            Order::GoTo(point) => {
                self.orders.task = check_position(point).map(|()| Task::Place { point: local(point) })?
            }
            Order::Follow(points) => {
                let end = *points.last().ok_or_else(|| error!(InvalidArgument, "the path has no points"))?;
                ensure!(points.len() <= MAX_WAYPOINTS, LimitExceeded, "a path has at most {MAX_WAYPOINTS} points");
                for (index, &point) in points.iter().enumerate() {
                    check_position(point).map_err(|error| error.within(format_args!("point {index}")))?;
                }
                if !self.orders.task.leads_somewhere() && (self.orders.task == Task::Wait || !self.is_under_way()) {
                    self.orders.task = Task::Place { point: local(end) };
                }
                self.journey.path.clear();
                self.journey.path.push(self.travel.place);
                self.journey.path.extend(points.iter().copied().map(local));
                self.orders.new_path = true;
            }
            Order::Act(action) => {
                if self.mind.action(action).is_none() {
                    let known: Vec<&str> = self.mind.actions.iter().map(|it| &*it.1).collect();
                    return Err(error!(NotFound, "the mind has no action of that name; it has [{}]", known.join(", ")));
                }
                self.orders.action = action;
            }
            Order::GiveUp => self.orders = Orders { give_up: true, ..Orders::default() },
            Order::Wait => self.orders = Orders { task: Task::Wait, ..Orders::default() },
            Order::Release => {
                self.orders = Orders::default();
                self.journey.path.clear();
                self.journey.planned = None;
            }
        }
        Ok(())
    }
}
