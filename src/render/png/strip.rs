//! Rows of a PNG, compressed apart from the rest. Strips can then be packed on every core, and one
//! that nothing is drawn over goes into the file as it was kept.

use anyhow::{anyhow, ensure};
use std::cell::RefCell;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, Inflate, InflateFlush};

/// Level 1 makes files a third larger; level 3 takes a third longer, to save one byte in twenty-five.
const LEVEL: i32 = 2;
const WINDOW_BITS: u8 = 15;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];

// Each is a large aligned block. Made anew for every strip, they leave the heap full of holes.
thread_local! {
    static PACKER: RefCell<Deflate> = RefCell::new(Deflate::new(LEVEL, false, WINDOW_BITS));
    static UNPACKER: RefCell<Inflate> = RefCell::new(Inflate::new(false, WINDOW_BITS));
}

#[derive(Clone)]
pub struct Strip {
    pub deflated: Vec<u8>,
    checksum: u32,
    length: usize,
}

impl Strip {
    /// `lines` are as a PNG has them: each opens with its filter.
    pub fn pack(lines: &[u8]) -> anyhow::Result<Self> {
        let mut deflated = vec![0; zlib_rs::compress_bound(lines.len())];
        let packed = PACKER.with_borrow_mut(|packer| {
            packer.reset();
            let packed = packer.compress(lines, &mut deflated, DeflateFlush::SyncFlush);
            packed.map(|_| packer.total_out() as usize).map_err(|error| anyhow!(error.as_str()))
        })?;
        ensure!(packed < deflated.len(), "a strip has no room to be packed");
        let deflated = deflated[..packed].to_vec();
        Ok(Self { deflated, checksum: adler32(1, lines), length: lines.len() })
    }

    pub fn unpack(&self) -> anyhow::Result<Vec<u8>> {
        let mut lines = vec![0; self.length];
        let unpacked = UNPACKER.with_borrow_mut(|unpacker| {
            unpacker.reset(false);
            unpacker.decompress(&self.deflated, &mut lines, InflateFlush::SyncFlush)
        });
        unpacked.map_err(|error| anyhow!(error.as_str()))?;
        Ok(lines)
    }
}

/// The zlib stream of a whole picture.
pub fn join(strips: &[Strip]) -> Vec<u8> {
    let (mut stream, mut checksum) = (ZLIB_HEADER.to_vec(), 1);
    for strip in strips {
        stream.extend(&strip.deflated);
        checksum = adler32_combine(checksum, strip.checksum, strip.length as u64);
    }
    stream.extend(LAST_BLOCK.into_iter().chain(checksum.to_be_bytes()));
    stream
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Seeded;

    #[test]
    fn strips_of_any_pixels_join_into_a_stream_that_another_reader_accepts() {
        let mut luck = Seeded::new(1, 0);
        let noise: Vec<_> = (0..90_000).map(|_| luck.below(256) as u8).collect();
        let parts = [&noise[..], &[7; 300], &noise[..100]];
        let strips = parts.map(|pixels| Strip::pack(pixels).unwrap());
        assert_eq!(strips.each_ref().map(|strip| strip.unpack().unwrap()), parts);

        let lines = miniz_oxide::inflate::decompress_to_vec_zlib(&join(&strips)).unwrap();
        assert_eq!(lines, parts.concat());
    }

    #[test]
    fn a_strip_packs_to_the_same_bytes_whatever_was_packed_before() {
        let mut luck = Seeded::new(2, 0);
        for _ in 0..50 {
            let mut pixels = Vec::new();
            for _ in 0..=luck.below(8_000) {
                pixels.extend(vec![luck.below(3) as u8; 1 + luck.below(30)]);
            }
            let pack = || Strip::pack(&pixels).unwrap().deflated;
            let first = std::thread::scope(|scope| scope.spawn(pack).join().unwrap());
            assert!(pack() == first);
        }
    }
}
