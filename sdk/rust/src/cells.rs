//! Cells travel as their bits, so that a NaN or a -0.0 arrives unchanged.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

const _: () = assert!(cfg!(target_endian = "little"), "bytes are cast, not swapped");

/// Every cell of a tensor, in row-major order. In JSON it is base64.
pub struct Cells(Vec<u8>);

impl Cells {
    pub fn of<T: Pod>(cells: &[T]) -> Self {
        Self(bytemuck::cast_slice(cells).to_vec())
    }

    pub fn to_vec<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.0)
    }

    /// These cells over and over, until there are `count`.
    pub fn repeated_to<T: Pod>(&self, count: usize) -> Vec<T> {
        let turn = self.to_vec();
        let mut cells = turn.repeat(count.div_ceil(turn.len()));
        cells.truncate(count);
        cells
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(Self).map_err(D::Error::custom)
    }
}

/// One cell of any type, such as `"0x3f800000"`.
#[derive(Clone, Copy)]
pub struct Bits(u128);

impl Bits {
    pub fn to_cell<T: Pod>(self) -> T {
        bytemuck::pod_read_unaligned(&self.0.to_le_bytes()[..size_of::<T>()])
    }

    pub fn text_of<T: Pod>(cell: T) -> String {
        let bytes = bytemuck::bytes_of(&cell).iter().rev();
        bytes.fold("0x".into(), |text, byte| format!("{text}{byte:02x}"))
    }
}

impl<'de> Deserialize<'de> for Bits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bits = u128::from_str_radix(text.trim_start_matches("0x"), 16);
        bits.map(Self).map_err(D::Error::custom)
    }
}
