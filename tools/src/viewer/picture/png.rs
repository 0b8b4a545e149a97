//! Writes 8-bit RGB as a PNG file.

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The filter that stores each byte's difference from the one above it.
const UP: u8 = 2;

/// `pixels` are whole rows, from the top down.
pub(super) fn encode(width: usize, pixels: &[[u8; 3]]) -> Vec<u8> {
    let (mut filtered, mut above) = (Vec::new(), &vec![0; width * 3][..]);
    for row in pixels.as_flattened().chunks_exact(width * 3) {
        filtered.push(UP);
        filtered.extend(row.iter().zip(above).map(|(byte, &above)| byte.wrapping_sub(above)));
        above = row;
    }
    let size = [width, pixels.len() / width].map(|side| (side as u32).to_be_bytes());
    let header = [size.as_flattened(), &[8, 2, 0, 0, 0]].concat();
    let data = miniz_oxide::deflate::compress_to_vec_zlib(&filtered, 6);
    [SIGNATURE, &chunk(b"IHDR", &header), &chunk(b"IDAT", &data), &chunk(b"IEND", &[])].concat()
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let crc = !kind.iter().chain(data).fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.to_be_bytes()].concat()
}
