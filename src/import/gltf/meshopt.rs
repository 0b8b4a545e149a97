//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde_json::Value;

use crate::base::error::{Result, error};

/// Expands a view. The C library trusts its caller about strides and counts, so they are checked here.
pub(super) fn decode(encoded: &[u8], extension: &Value, count: usize, stride: usize) -> Result<Vec<u8>> {
    let (mode, filter) =
        (extension["mode"].as_str().unwrap_or_default(), extension["filter"].as_str().unwrap_or("NONE"));
    let garbled = |_| error!(InvalidData, "its meshopt data is cut off or garbled");
    match (mode, stride) {
        ("TRIANGLES", _) if !count.is_multiple_of(3) => {
            Err(error!(InvalidData, "{count} indices are not whole triangles"))
        }
        ("TRIANGLES", 2) => meshopt::decode_index_buffer::<u16>(encoded, count).map(bytes).map_err(garbled),
        ("TRIANGLES", 4) => meshopt::decode_index_buffer::<u32>(encoded, count).map(bytes).map_err(garbled),
        ("INDICES", 2) => meshopt::decode_index_sequence::<u16>(encoded, count).map(bytes).map_err(garbled),
        ("INDICES", 4) => meshopt::decode_index_sequence::<u32>(encoded, count).map(bytes).map_err(garbled),
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut words = VERTEX_DECODERS[stride / 4 - 1](encoded, count).map_err(garbled)?;
            unfilter(&mut words, filter, stride)?;
            Ok(bytes(words))
        }
        _ => Err(error!(InvalidData, "meshopt has no mode {mode:?} with a stride of {stride}")),
    }
}

fn bytes<T: Pod>(values: Vec<T>) -> Vec<u8> {
    cast_slice(&values).to_vec()
}

fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Result<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<i8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<i16>(cast_slice_mut(words)),
        _ => return Err(error!(InvalidData, "meshopt has no filter {filter:?} with a stride of {stride}")),
    }
    Ok(())
}

/// The crate's safe decoder takes the stride from a type, so there is one decoder for each number of words.
#[derive(Clone)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

fn decode_vertices<const WORDS: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    let mut words = Vec::with_capacity(count * WORDS);
    for vertex in &meshopt::decode_vertex_buffer::<Vertex<WORDS>>(encoded, count)? {
        words.extend_from_slice(&vertex.0);
    }
    Ok(words)
}

macro_rules! decoders {
    ($($words:literal)+) => { [$(decode_vertices::<$words>),+] };
}

const VERTEX_DECODERS: [VertexDecoder; 64] = decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
