//! A retargeter for each actor of a cook.

use std::sync::Arc;

use sinew::{Result, RetargetSettings, Retargeter};

use super::Settings;
use super::sources::Job;
use crate::loader::Rig;
use crate::scene::check::At;

/// How many of an actor's clips show how the actor stands and bends.
const LESSONS: usize = 16;

/// For each job, what takes it to the target, unless it is there already.
pub(super) fn for_jobs(
    jobs: &[Job],
    target: Option<&Rig>,
    settings: &Settings,
) -> Result<Vec<Option<Arc<Retargeter>>>> {
    let meshes: Vec<_> = target.iter().flat_map(|rig| &rig.parts).map(|part| part.mesh.clone()).collect();
    let Some(target) = target.map(|rig| &rig.skeleton) else { return Ok(vec![None; jobs.len()]) };
    let mut made: Vec<Option<Arc<Retargeter>>> = Vec::new();
    for job in jobs {
        let earlier = made.iter().flatten().find(|it| Arc::ptr_eq(it.source(), &job.skeleton)).cloned();
        if earlier.is_some() || Arc::ptr_eq(target, &job.skeleton) {
            made.push(earlier);
            continue;
        }
        let mut own = RetargetSettings::default();
        own.joints = settings.joint_map.clone();
        own.meshes = meshes.clone();
        let lessons: Vec<&Job> = jobs.iter().filter(|other| Arc::ptr_eq(&other.skeleton, &job.skeleton)).collect();
        for lesson in lessons.iter().step_by(lessons.len().div_ceil(LESSONS)) {
            own.learn_from_source(&lesson.keys().sampler(&job.skeleton)?);
        }
        made.push(Some(Retargeter::new(job.skeleton.name(), &job.skeleton, target, &own).at(&job.place)?));
    }
    Ok(made)
}
