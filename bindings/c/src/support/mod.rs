//! What exports are made of. A topic starts with `use crate::support::*`.
//!
//! | To | Use |
//! |---|---|
//! | guard a call | [`guard`], [`with_world`] (threads may share), [`with_world_mut`] (exclusive) |
//! | read an argument | [`read`], [`text`], [`flag`], [`Input`], [`each_object`], [`read_descriptor`], [`asset_of`] |
//! | write a result | [`Out`], [`Output`], [`write_text`], [`write_info`], [`fixed_text`], [`register`] |
//! | convert without allocating | [`HostedWorld::scratch`] |
//! | let a build leave the topic out | [`needs_feature!`] |
//! | fail | [`require!`], [`invalid!`], [`Within::within`] |

mod arrays;
mod asset_table;
mod descriptors;
mod failure;
mod heap;
mod optional;
mod pointers;
mod world_table;

pub(crate) use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use arrays::*;
pub(crate) use asset_table::*;
pub(crate) use descriptors::*;
pub(crate) use failure::*;
pub(crate) use heap::{HEAP, Hooks};
pub(crate) use optional::needs_feature;
pub(crate) use pointers::*;
use sinew::ffi_support::{HandleKind, HandleParts};
pub(crate) use world_table::*;

pub(crate) use crate::basics::*;
pub(crate) use crate::values::*;

/// A handle to a slot. The tag and the generation hold one 38-bit count of all handles issued, so the tables need
/// remember nothing to know an old one.
fn new_handle(kind: HandleKind, index: usize) -> u64 {
    static ISSUED: AtomicU64 = AtomicU64::new(0);
    let (serial, generations) = (ISSUED.fetch_add(1, Ordering::Relaxed), u64::from(HandleParts::MAX_GENERATION) + 1);
    let (tag, generation) = ((serial / generations) as u16, (serial % generations) as u32);
    HandleParts { tag, index: index as u32, generation }.pack(kind)
}
