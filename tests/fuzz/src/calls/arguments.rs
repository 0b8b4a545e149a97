//! Makes a call's arguments from their types and names, and learns from what it gives back.

use std::ffi::c_void;

use sinew::{NameId, Random};

use super::super::abi::basics::{SINEW_ERROR_INTERNAL, SINEW_OK};
use super::super::abi::frames::{sinew_phase_run_ranges, sinew_world_step};
use super::super::abi::values::{SinewAsset, SinewObject, SinewWorld};
use super::super::chance::Chance;
use super::exports::call;
use super::header::{HEADER, Slot};
use super::host::{Held, Host, message};

/// The bound on numbers that size an array's items. Raw arrays have room for items this many words wide.
const WIDEST: u64 = 260;
/// The most that an item of `sinew_asset_get_array` or of a deformed vertex takes.
const LARGEST_ITEM: usize = 64;

/// The items of an array, and where they lie.
#[derive(Clone, Copy)]
struct Items {
    slot: Slot,
    address: *mut u8,
    count: usize,
    stride: usize,
}

struct Call<'a, 'b> {
    host: &'a mut Host<'b>,
    random: &'a mut Random,
    /// One value in so many is out of the ordinary.
    rarity: usize,
    /// The count that most of its arrays have, so that they agree.
    count: u64,
    /// Each is exactly as large as it must be, so that a sanitizer sees an overrun.
    blocks: Vec<Vec<u8>>,
    outputs: Vec<Items>,
}

/// Returns whether the call succeeded.
pub fn call_at_random(host: &mut Host, name: &'static str, random: &mut Random) -> bool {
    let count = [1, 1, 1, 2, 3, 4, 6, u64::from(host.last_count.min(100))][random.below(8)];
    let rarity = [4, 12, 40, usize::MAX][random.below(4)];
    let mut this = Call { host, random, rarity, count, blocks: Vec::new(), outputs: Vec::new() };
    let words = this.arguments(&HEADER.functions[name]);
    if name == "sinew_asset_release" && this.host.is_lasting(words[0]) {
        return false;
    }
    // SAFETY: every pointer is null, or leads to as much as the other arguments say.
    let status = unsafe { call(name, &words) };
    if std::env::var_os("SINEW_FUZZ_REPLAY").is_some() {
        eprintln!("{name}{words:x?}: {}", if status == SINEW_OK { "ok".into() } else { message() });
    }
    assert!(status != SINEW_ERROR_INTERNAL, "{}", message());
    if status == SINEW_OK {
        std::mem::take(&mut this.outputs).into_iter().for_each(|items| this.learn(items));
    }
    status == SINEW_OK
}

/// Runs the ranges as the context says: all of them, each twice, all but one, or with a step in their midst.
unsafe extern "C" fn parallel_for(context: *mut c_void, world: SinewWorld, count: u32) {
    // SAFETY: no pointer is passed on.
    unsafe {
        match context as usize {
            1 => _ = sinew_phase_run_ranges(world, 0, count),
            3 => _ = sinew_world_step(world, 0.1, None, context),
            _ => {}
        }
        (u32::from(context as usize == 2)..count)
            .rev()
            .for_each(|range| _ = sinew_phase_run_ranges(world, range, range + 1));
    }
}

fn is_count(slot: &Slot) -> bool {
    let name = slot.name;
    !slot.is_pointer
        && (name.ends_with("count") || name.ends_with("capacity") || ["size", "rings", "sectors"].contains(&name))
}

impl Call<'_, '_> {
    fn is_odd(&mut self) -> bool {
        self.random.one_in(self.rarity)
    }

    fn arguments(&mut self, slots: &[Slot]) -> Vec<u64> {
        let mut words: Vec<u64> =
            slots.iter().map(|slot| if slot.is_pointer { 0 } else { self.word(slot, 0) }).collect();
        let named = |words: &[u64], name: &str| slots.iter().position(|slot| slot.name == name).map(|at| words[at]);
        for (at, slot) in slots.iter().enumerate().filter(|(_, slot)| slot.is_pointer) {
            let mut own = (at + 1..slots.len()).take_while(|&next| !slots[next].is_pointer);
            let count = own.clone().find(|&next| is_count(&slots[next]) && slot.name != "facing");
            let stride = own.clone().find(|&next| slots[next].name.ends_with("stride")).map(|next| words[next]);
            let item = Slot { is_pointer: false, ..*slot };
            let size = own.find(|&next| slots[next].name.ends_with("_size")).filter(|_| count.is_none());
            words[at] = match (slot.kind, count) {
                ("void", _) if slot.name == "context" => self.random.below(8) as u64,
                ("char", None) => self.text(slot),
                ("void", Some(count)) if slot.is_const => {
                    let address;
                    (address, words[count]) = self.file();
                    address
                }
                _ if slot.name == "counts" => {
                    let cells = named(&words, "rings").zip(named(&words, "sectors")).map(|(a, b)| a * b);
                    self.array(item, cells.unwrap(), 0)
                }
                _ => {
                    let mut length = 1;
                    if let Some(size) = size {
                        words[size] = HEADER.layout(&item).0 as u64 - 4 * u64::from(self.is_odd());
                    } else if stride.is_some() && slot.kind == "void" {
                        length = LARGEST_ITEM;
                    } else if stride.is_some() && slot.kind == "float" {
                        length = named(&words, "name_count").unwrap_or(1) as usize;
                    } else if let Some(count) = count.filter(|_| ["void", "char"].contains(&slot.kind)) {
                        words[count] *= 200;
                    }
                    let shared = stride.and_then(|_| named(&words, "count"));
                    let count = count.map(|count| words[count]).or(shared).unwrap_or(1);
                    self.array(Slot { length, ..item }, count, stride.unwrap_or(0))
                }
            };
        }
        words
    }

    /// Keeps bytes until the call has returned, and gives their address.
    fn keep(&mut self, mut bytes: Vec<u8>) -> *mut u8 {
        bytes.shrink_to_fit();
        self.blocks.push(bytes);
        self.blocks.last_mut().unwrap().as_mut_ptr()
    }

    /// An array to read if the slot is `const`, or else one to fill. It may be null, or unaligned.
    fn array(&mut self, slot: Slot, count: u64, stride: u64) -> u64 {
        if self.is_odd() && self.random.one_in(4) {
            return 0;
        }
        let (count, size) = (count as usize, HEADER.layout(&slot).0);
        let (skew, stride) =
            (usize::from(self.is_odd()), if stride == 0 { size * slot.length } else { stride as usize });
        let mut bytes = vec![0; skew + count.checked_sub(1).map_or(0, |last| last * stride + size * slot.length)];
        // Items that overlap are refused unread.
        let filled = if slot.is_const && stride >= size * slot.length { count } else { 0 };
        for index in 0..filled {
            for part in 0..slot.length {
                self.fill(&slot, index, &mut bytes[skew + index * stride + part * size..][..size]);
            }
        }
        let address = self.keep(bytes).wrapping_add(skew);
        self.outputs.extend((!slot.is_const).then_some(Items { slot, address, count, stride }));
        address as u64
    }

    fn text(&mut self, slot: &Slot) -> u64 {
        let word = match slot.name {
            // No call may touch a file.
            "path" => return 0,
            "kind" => self.random.pick(&self.host.assets().collect::<Vec<_>>()).map(|held| held.kind.clone()),
            _ => self.random.pick(&self.host.content().names).cloned(),
        };
        let bytes = match self.is_odd().then(|| self.random.below(4)) {
            Some(0) => return 0,
            Some(1) => Vec::new(),
            Some(2) => vec![b'a', 0xff],
            Some(_) => "é".repeat(700).into(),
            None => word.unwrap_or_default().into(),
        };
        self.keep([bytes, vec![0]].concat()) as u64
    }

    /// The address and size of something that an earlier call wrote.
    fn file(&mut self) -> (u64, u64) {
        let mut bytes = self.random.pick(&self.host.files).cloned().unwrap_or_default();
        if self.is_odd() {
            bytes.truncate(self.random.below(bytes.len()));
        }
        let size = bytes.len() as u64;
        (self.keep(bytes) as u64, size)
    }

    /// Writes one value, which is item `index` of its array.
    fn fill(&mut self, slot: &Slot, index: usize, bytes: &mut [u8]) {
        let put = |bytes: &mut [u8], word: u64| bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
        let layout = HEADER.structs.get(slot.kind).filter(|it| !slot.is_pointer && it.fields[0].name != "bits");
        let Some(layout) = layout else {
            let word = if slot.is_pointer { self.text(slot) } else { self.word(slot, index) };
            return put(bytes, word);
        };
        if slot.kind == "SinewArray" {
            return self.fill_array(slot, bytes);
        }
        if slot.kind == "SinewQuat" && !self.is_odd() {
            let turn = sinew::glam::Quat::from_scaled_axis([(); 3].map(|()| self.random.between(-2.0, 2.0)).into());
            return bytes.copy_from_slice(bytemuck::bytes_of(&turn.to_array()));
        }
        let has_defaults = self.fill_defaults(slot.kind, bytes);
        let lent = self.lend(slot.kind);
        for field in layout.fields.iter().filter(|field| field.name != "struct_size" && field.name != "size") {
            let size = HEADER.layout(field).0;
            let place = &mut bytes[field.offset..][..size * field.length];
            if field.is_pointer && field.kind == "void" {
                let (address, size) = if field.is_const { self.file() } else { (self.room_for_vertices(), 0) };
                put(place, address);
                let size_field = layout.fields.iter().find(|it| it.name == "size");
                size_field.into_iter().for_each(|it| put(&mut bytes[it.offset..][..4], size));
            } else if let Some((_, value)) = lent.iter().find(|(it, _)| (it.name, it.kind) == (field.name, field.kind))
                && value.len() == place.len()
                && !self.is_odd()
            {
                place.copy_from_slice(value);
            } else if !has_defaults
                || place.iter().all(|&byte| byte == 0) && field.kind != "uint32_t"
                || self.random.one_in(4)
            {
                place.chunks_mut(size).for_each(|part| self.fill(field, index, part));
            }
        }
    }

    /// More than a descriptor's count and stride can ask for.
    fn room_for_vertices(&mut self) -> u64 {
        if self.random.one_in(3) { 0 } else { self.keep(vec![0; (WIDEST * WIDEST) as usize + LARGEST_ITEM]) as u64 }
    }

    fn fill_defaults(&mut self, kind: &str, bytes: &mut [u8]) -> bool {
        let inits = kind.ends_with("Desc").then_some(&HEADER.functions).into_iter().flatten();
        let init = inits.filter(|(name, _)| name.ends_with("_init")).find(|(_, it)| it[0].kind == kind).map(|it| it.0);
        // SAFETY: the descriptor has the size that is stated.
        init.map(|init| unsafe { call(init, &[bytes.as_mut_ptr() as u64, bytes.len() as u64]) }).is_some()
    }

    /// The fields of a struct that a call gave earlier, such as a query for its answer to take its tag from.
    fn lend(&mut self, kind: &str) -> Vec<(Slot, Vec<u8>)> {
        let kind = kind.replace("SceneAnswer", "SceneQuery");
        let given = self.host.answers.get(&*kind).and_then(|given| self.random.pick(given));
        let Some(given) = given.filter(|_| !self.random.one_in(4)) else { return Vec::new() };
        let value = |field: &Slot| given[field.offset..][..HEADER.layout(field).0 * field.length].to_vec();
        HEADER.structs[&*kind].fields.iter().map(|field| (*field, value(field))).collect()
    }

    /// A `SinewArray`, whose comment begins with its items' type.
    fn fill_array(&mut self, slot: &Slot, bytes: &mut [u8]) {
        let is_known =
            |word: &&str| HEADER.structs.contains_key(word) || ["char", "float", "uint32_t", "int32_t"].contains(word);
        let mut words = slot.comment.split([' ', ',', ':', '.']).filter(|word| !word.is_empty());
        let item = match words.by_ref().take(2).find(is_known) {
            Some(kind) => Slot { is_pointer: kind == "char", ..Slot::of(kind, slot.name) },
            None => {
                let kind = if slot.name.ends_with("indices") { "uint32_t" } else { "float" };
                Slot {
                    length: if slot.name.starts_with("skin") { WIDEST as usize } else { 4 },
                    ..Slot::of(kind, slot.name)
                }
            }
        };
        let is_needed = ["positions", "indices", "times", "values", "tracks", "parents", "joint_names", "rest_pose"];
        let count = if is_needed.contains(&slot.name) || self.random.one_in(3) { self.size(slot) } else { 0 };
        let room = (HEADER.layout(&item).0 * item.length) as u64;
        let stride = if self.is_odd() { room + self.random.below(9) as u64 } else { 0 };
        let address = self.array(Slot { is_const: true, ..item }, count, stride);
        bytes.copy_from_slice(bytemuck::bytes_of(&[address, count | stride << 32]));
    }

    /// A number that says how much memory there is, and so cannot be huge.
    fn size(&mut self, slot: &Slot) -> u64 {
        match slot.name {
            _ if self.is_odd() => [0, 1, 5, 9, 17, 65, WIDEST][self.random.below(7)],
            name if name.ends_with("stride") => 0,
            name if name.ends_with("capacity") => 500,
            _ => self.count,
        }
    }

    /// A handle or a number.
    fn word(&mut self, slot: &Slot, index: usize) -> u64 {
        if is_count(slot) || slot.name.ends_with("stride") || slot.name == "influences" {
            return self.size(slot);
        }
        let (odd, random, host) = (self.is_odd(), &mut *self.random, &*self.host);
        let real = |random: &mut Random| match slot.name {
            _ if odd => random.any_real(),
            "dt" => 1.0 / 30.0,
            "times" | "time" => index as f64 * 0.1 + 0.05,
            "x" | "y" | "z" | "values" => random.between(-2.0, 2.0).into(),
            _ => [0.0, 1.0, 1.0, random.between(0.0, 1.0).into()][random.below(4)],
        };
        let handle = match slot.kind {
            "float" => return (real(random) as f32).to_bits().into(),
            "double" => return real(random).to_bits(),
            "SinewParallelFor" if random.one_in(3) => return parallel_for as *const () as u64,
            "SinewParallelFor" | "SinewAllocate" | "SinewFree" => return 0,
            "SinewWorld" => random.pick(&host.worlds).map(|world| world.bits),
            "SinewObject" => random.pick(&host.objects).map(|it| it.bits).filter(|_| slot.name != "partner" || odd),
            "SinewAsset" => {
                let named: Vec<_> = host.assets().filter(|held| held.kind.contains(slot.name)).collect();
                let any: Vec<_> = host.assets().filter(|held| held.kind != "clip" || random.one_in(4)).collect();
                let held = random.pick(if named.is_empty() || odd { &any } else { &named }).map(|it| it.handle.bits);
                held.filter(|_| !random.one_in(4))
            }
            _ if odd => return random.extreme_integer(),
            "uint64_t" if !slot.name.starts_with("id") && !random.one_in(4) => {
                return random.pick(&host.content().names).map_or(0, |name| NameId::of(name).0);
            }
            _ if slot.name == "reserved" => return 0,
            _ if slot.name == "parents" => return (index as u64).wrapping_sub(1),
            _ => {
                let range = [2, 2, 4, 30][random.below(4)];
                return random.below(range) as u64;
            }
        };
        let handle = handle.unwrap_or(0);
        if odd && random.one_in(3) { handle ^ 1 << random.below(64) } else { handle }
    }

    fn learn(&mut self, Items { slot, address, count, stride }: Items) {
        let size = HEADER.layout(&slot).0;
        // SAFETY: `array` made the block, which is still kept.
        let read = |at: usize, size: usize| unsafe { std::slice::from_raw_parts(address.add(at), size) }.to_vec();
        if slot.name == "bytes" {
            return self.host.files.push(read(0, count));
        }
        let items =
            (0..count.min(8)).filter(|_| stride >= size && slot.length > 0).map(|index| read(index * stride, size));
        for item in items.filter(|item| item.iter().any(|&byte| byte != 0)) {
            let bits = item.iter().take(8).rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match slot.kind {
                "SinewWorld" => self.host.worlds.push(SinewWorld { bits }),
                "SinewObject" => self.host.objects.push(SinewObject { bits }),
                "SinewAsset" if !self.host.is_lasting(bits) => self.host.created.push(Held::new(SinewAsset { bits })),
                "uint32_t" if slot.name == "out_count" => self.host.last_count = bits as u32,
                // The size of the bytes that were just learnt.
                "uint32_t" if slot.name == "out_size" && self.host.files.len() > 1 => {
                    self.host.files.last_mut().unwrap().truncate(bits as usize);
                }
                kind if HEADER.structs.contains_key(kind) => self.host.answers.entry(kind).or_default().push(item),
                _ => {}
            }
        }
    }
}
