//! The worker for candle, on the CPU.

use std::{io, iter::zip, marker::PhantomData, ops::Bound, path::Path};

use bytemuck::Pod;
use candle_core::{DType, Device::Cpu, IndexOp, Tensor, TensorIndexer, WithDType, safetensors};
use serde_json::json;
use tensorlaws_worker::{
    Extension, Item, Library, Operation, Options, Outcome, PadMode, Program, Range, Tensors,
    Worker, all_unsigned, program_on, serve, unsigned, unsupported,
};

fn main() -> io::Result<()> {
    // Candle would put a stack trace in each error, and a known finding is told by its words.
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("RUST_LIB_BACKTRACE", "0") };
    serve(&Worker {
        operations: "from_values filled read write assign clone pointwise reshape broadcast_to \
                     permute transpose narrow select squeeze unsqueeze flip index_select gather \
                     scatter subscript replace concat stack pad tile roll where exchange",
        profile: json!({
            "dtypes": ["f32", "f64", "i64", "u8"],
            "options": {
                "exchange": ["bytes", "safetensors", "npy", "npz"],
                "index_dtype": ["i64", "u32", "u8"],
            },
            "negative_positions": false,
            "negative_steps": false,
            // `flip` and `index_select` spend time and memory on each extent, even with no cells.
            "huge_empty_shapes": false,
        }),
        begin: |dtype, options| match dtype {
            "f32" => begin::<f32>(options),
            "f64" => begin::<f64>(options),
            "i64" => begin::<i64>(options),
            "u8" => begin::<u8>(options),
            _ => unreachable!("{dtype} is not in the profile"),
        },
    })
}

fn begin<T: Pod + WithDType>(options: &Options) -> Box<dyn Program> {
    let option = |name, plainest| options.get(name).map_or(plainest, String::as_str);
    program_on(Candle::<T> {
        route: option("exchange", "bytes").into(),
        index_type: option("index_dtype", "i64").parse().expect("the profile lists candle's names"),
        cell: PhantomData,
    })
}

struct Candle<T> {
    route: String,
    index_type: DType,
    cell: PhantomData<T>,
}

impl<T: Pod + WithDType> Library for Candle<T> {
    type Cell = T;
    type Tensor = Tensor;

    fn with_values(&self, dims: &[i64], cells: Vec<T>) -> Outcome<Tensor> {
        Ok(Tensor::from_vec(cells, all_unsigned(dims)?, &Cpu)?)
    }

    fn filled(&self, dims: &[i64], cell: T) -> Outcome<Tensor> {
        Ok(Tensor::full(cell, all_unsigned(dims)?, &Cpu)?)
    }

    fn dims(tensor: &Tensor) -> &[usize] {
        tensor.dims()
    }

    fn values(tensor: &Tensor) -> Outcome<Vec<T>> {
        Ok(tensor.flatten_all()?.to_vec1()?)
    }

    fn read(tensor: &Tensor, at: &[i64]) -> Outcome<T> {
        Ok(view_of_cell(tensor, at)?.to_scalar()?)
    }

    fn write(tensor: &mut Tensor, at: &[i64], cell: T) -> Outcome<()> {
        if at.len() < tensor.rank() {
            return unsupported("const_set fills a view of any rank");
        }
        Ok(view_of_cell(tensor, at)?.const_set(cell.to_scalar())?)
    }

    fn assign(target: &mut Tensor, source: &Tensor) -> Outcome<()> {
        if target.rank() == 0 || source.dims().first() < target.dims().first() {
            return unsupported("slice_set writes a window along an axis");
        }
        Ok(contiguous(target)?.slice_set(contiguous(source)?, 0, 0)?)
    }

    fn apply(
        &self,
        input: &Tensor,
        operation: Operation,
        tensors: &Tensors<Tensor>,
    ) -> Outcome<Tensor> {
        let input_and = |names: &[String]| -> Vec<&Tensor> {
            let others = names.iter().map(|name| &tensors[name]);
            [input].into_iter().chain(others).collect()
        };
        // With nothing to do, candle gives the input back. A join, pad, tile or roll owes a copy.
        let unshared = |result: Tensor| {
            if result.id() == input.id() { result.force_contiguous() } else { Ok(result) }
        };
        Ok(match operation {
            // A copy keeps its strides, so that of a broadcast still repeats its cells.
            Operation::Clone if input.stride().contains(&0) => input.force_contiguous()?,
            Operation::Clone => input.copy()?,
            Operation::Pointwise => input.mul(&input.ones_like()?)?,
            Operation::Reshape { dims } => reshape(input, &dims)?,
            Operation::BroadcastTo { dims } => input.broadcast_as(all_unsigned(&dims)?)?,
            Operation::Permute { axes } => input.permute(all_unsigned(&axes)?)?,
            Operation::Transpose { axes: [a, b] } => input.transpose(unsigned(a)?, unsigned(b)?)?,
            Operation::Narrow { axis, start, length } => {
                input.narrow(unsigned(axis)?, unsigned(start)?, unsigned(length)?)?
            }
            Operation::Select { axis, index } => {
                input.get_on_dim(unsigned(axis)?, unsigned(index)?)?
            }
            Operation::Squeeze { axis } => match unsigned(axis)? {
                axis if input.dims().get(axis).is_some_and(|&extent| extent != 1) => {
                    unsupported("squeeze leaves other axes as they are")?
                }
                axis => input.squeeze(axis)?,
            },
            Operation::Unsqueeze { axis } => input.unsqueeze(unsigned(axis)?)?,
            Operation::Flip { axis } => input.flip(&[unsigned(axis)?])?,
            Operation::IndexSelect { axis, indices } => {
                let indices = index_tensor(&indices, &[indices.len()], self.index_type)?;
                contiguous(input)?.index_select(&indices, unsigned(axis)?)?
            }
            Operation::Gather { axis, dims, indices } => {
                let indices = index_tensor(&indices, &all_unsigned(&dims)?, self.index_type)?;
                contiguous(input)?.gather(&indices, unsigned(axis)?)?
            }
            Operation::Scatter { axis, indices, from } => {
                let source = contiguous(&tensors[&from])?;
                let indices = index_tensor(&indices, source.dims(), self.index_type)?;
                input.scatter(&indices, source, unsigned(axis)?)?
            }
            Operation::Subscript { items } => subscript(input, &items)?,
            Operation::Replace { from, .. } if tensors[&from].elem_count() == 0 => {
                unsupported("slice_assign takes no empty range")?
            }
            Operation::Replace { items, from } => {
                input.slice_assign(&window(&items, input.dims())?, &tensors[&from])?
            }
            Operation::Concat { axis, with } => {
                unshared(Tensor::cat(&input_and(&with), unsigned(axis)?)?)?
            }
            Operation::Stack { with, .. } if with.is_empty() => {
                unsupported("a stack of one is a view")?
            }
            Operation::Stack { axis, with } => Tensor::stack(&input_and(&with), unsigned(axis)?)?,
            Operation::Pad { before, after, mode, value } => {
                let is_zero =
                    bytemuck::bytes_of(&value.to_cell::<T>()).iter().all(|&byte| byte == 0);
                let pad_axis = match mode {
                    PadMode::Constant if is_zero => Tensor::pad_with_zeros,
                    PadMode::Edge if input.elem_count() == 0 => {
                        unsupported("pad_with_same takes no empty tensor")?
                    }
                    PadMode::Edge => Tensor::pad_with_same,
                    _ => unsupported("candle pads with zeros or the edge")?,
                };
                if before.len() != input.rank() || after.len() != input.rank() {
                    return unsupported("candle pads one axis at a time");
                }
                let mut padded = input.clone();
                for (axis, (before, after)) in
                    zip(copy_counts(&before)?, copy_counts(&after)?).enumerate()
                {
                    padded = pad_axis(&padded, axis, before, after)?;
                }
                unshared(padded)?
            }
            Operation::Tile { counts } => unshared(input.repeat(copy_counts(&counts)?)?)?,
            Operation::Roll { axis, shift } => {
                let shift = i32::try_from(shift).or_else(|_| unsupported("a shift is an i32"))?;
                unshared(input.roll(shift, unsigned(axis)?)?)?
            }
            Operation::Where { mask, from } => {
                let mask = Tensor::from_iter(mask.into_iter().map(u8::from), &Cpu)?;
                mask.reshape(input.dims())?.where_cond(input, &tensors[&from])?
            }
            _ => unsupported("candle has no such operation")?,
        })
    }

    fn apply_extension(
        &self,
        input: &Tensor,
        extension: Extension,
        _: &Tensors<Tensor>,
    ) -> Outcome<Tensor> {
        let Extension::Exchange = extension else {
            return unsupported("candle has no such operation");
        };
        Ok(match self.route.as_str() {
            "safetensors" => through_file(|path| {
                input.save_safetensors("t", path)?;
                Ok(safetensors::load(path, &Cpu)?["t"].clone())
            })?,
            "npy" => through_file(|path| {
                input.write_npy(path)?;
                Tensor::read_npy(path)
            })?,
            "npz" => through_file(|path| {
                Tensor::write_npz(&[("t", input)], path)?;
                Ok(Tensor::read_npz_by_name(path, &["t"])?.remove(0))
            })?,
            _ => {
                let mut bytes = Vec::new();
                input.write_bytes(&mut bytes)?;
                Tensor::from_raw_buffer(&bytes, input.dtype(), input.dims(), &Cpu)?
            }
        })
    }
}

fn through_file(trip: impl FnOnce(&Path) -> candle_core::Result<Tensor>) -> Outcome<Tensor> {
    let file = tempfile::NamedTempFile::new()?;
    Ok(trip(file.path())?)
}

/// Some kernels say that they need this, in an error of its own.
fn contiguous(tensor: &Tensor) -> Outcome<&Tensor> {
    if tensor.is_contiguous() {
        Ok(tensor)
    } else {
        unsupported("the kernel takes only contiguous tensors")
    }
}

/// `repeat` and `pad_with_same` list a tensor for each copy, so a huge count fills the memory.
fn copy_counts(counts: &[i64]) -> Outcome<Vec<usize>> {
    const MOST_COPIES: i64 = 1 << 15;
    if counts.iter().any(|&count| count > MOST_COPIES) {
        return unsupported("so many copies would exhaust the memory");
    }
    all_unsigned(counts)
}

fn view_of_cell(tensor: &Tensor, at: &[i64]) -> Outcome<Tensor> {
    at.iter().try_fold(tensor.clone(), |view, &position| Ok(view.i(unsigned(position)?)?))
}

/// It has the type `wanted`, if that holds each entry below its largest value.
fn index_tensor(indices: &[i64], dims: &[usize], wanted: DType) -> Outcome<Tensor> {
    if indices.contains(&i64::MAX) {
        return unsupported("the largest index stands for no cell");
    }
    let all_below = |largest: i64| indices.iter().all(|index| (0..largest).contains(index));
    let dtype = match wanted {
        DType::U8 if all_below(u8::MAX.into()) => wanted,
        DType::U32 if all_below(u32::MAX.into()) => wanted,
        _ => DType::I64,
    };
    Ok(Tensor::new(indices, &Cpu)?.to_dtype(dtype)?.reshape(dims)?)
}

/// An inferred extent is a `()` in a tuple, so each place for it is another type.
fn reshape(tensor: &Tensor, dims: &[i64]) -> Outcome<Tensor> {
    Ok(match *dims {
        [-1] => tensor.reshape(((),))?,
        [-1, b] => tensor.reshape(((), unsigned(b)?))?,
        [a, -1] => tensor.reshape((unsigned(a)?, ()))?,
        [-1, b, c] => tensor.reshape(((), unsigned(b)?, unsigned(c)?))?,
        [a, -1, c] => tensor.reshape((unsigned(a)?, (), unsigned(c)?))?,
        [a, b, -1] => tensor.reshape((unsigned(a)?, unsigned(b)?, ()))?,
        _ => tensor.reshape(all_unsigned(dims)?)?,
    })
}

/// A subscript is a tuple, so each length is another type.
fn subscript(tensor: &Tensor, items: &[Item]) -> Outcome<Tensor> {
    let item = |axis: usize| indexer(&items[axis], tensor.dims().get(axis).copied().unwrap_or(0));
    Ok(match items.len() {
        1 => tensor.i(item(0)?)?,
        2 => tensor.i((item(0)?, item(1)?))?,
        3 => tensor.i((item(0)?, item(1)?, item(2)?))?,
        4 => tensor.i((item(0)?, item(1)?, item(2)?, item(3)?))?,
        _ => unsupported("this worker spells out one to four items")?,
    })
}

fn indexer(item: &Item, extent: usize) -> Outcome<TensorIndexer> {
    Ok(match item {
        Item::Index(index) => unsigned(*index)?.into(),
        Item::List(indices) => {
            TensorIndexer::IndexSelect(index_tensor(indices, &[indices.len()], DType::I64)?)
        }
        Item::Range(range) => {
            let (start, stop) = bounds(*range, extent)?;
            TensorIndexer::Narrow(start, stop)
        }
        _ => unsupported("i() has no new axis, ellipsis or mask")?,
    })
}

type Bounds = (Bound<usize>, Bound<usize>);

/// `slice_assign` needs a range for every axis, so those left out are spelt out.
fn window(items: &[Item], dims: &[usize]) -> Outcome<Vec<Bounds>> {
    let range_on = |axis: usize| match items.get(axis) {
        Some(Item::Range(range)) => bounds(*range, dims.get(axis).copied().unwrap_or(0)),
        Some(_) => unsupported("slice_assign takes only ranges"),
        None => Ok((Bound::Unbounded, Bound::Unbounded)),
    };
    (0..items.len().max(dims.len())).map(range_on).collect()
}

/// Unlike Python, candle clamps nothing.
fn bounds(Range { start, stop, step }: Range, extent: usize) -> Outcome<Bounds> {
    if step != 1 {
        return unsupported("a range has no step");
    }
    let clamped =
        |bound: Option<i64>| bound.map(|bound| unsigned(bound.min(extent as i64))).transpose();
    Ok((
        clamped(start)?.map_or(Bound::Unbounded, Bound::Included),
        clamped(stop)?.map_or(Bound::Unbounded, Bound::Excluded),
    ))
}
