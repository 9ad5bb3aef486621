//! The worker for ndarray.
//!
//! An `ArcArray` is an owned view: it keeps its strides and shares its cells until a write.

use std::{io, iter::zip, marker::PhantomData};

use bytemuck::Pod;
use ndarray::{
    ArcArray, ArrayViewD, Axis, IxDyn, LinalgScalar, ShapeBuilder, Slice, SliceInfoElem, Zip,
};
use serde_json::json;
use tensorlaws_worker::{
    Extension, Item, Library, Operation, Options, Outcome, PickItem, Program, Range, Rejection,
    Tensors, Worker, all_unsigned, program_on, serve_with_destinations, unsigned, unsupported,
};

type Array<T> = ArcArray<T, IxDyn>;

fn main() -> io::Result<()> {
    let worker = Worker {
        operations: "from_values filled read write assign clone pointwise reshape broadcast_to \
                     permute transpose slice select squeeze unsqueeze flip index_select \
                     subscript replace split concat stack put triangle exchange",
        profile: json!({
            "dtypes": ["f32", "f64", "i64", "u8"],
            "options": {
                "order": ["C", "F"],
                "permute": ["by_value", "in_place"],
                "exchange": ["standard_layout", "raw_vec"],
            },
            "inferred_extent": false,
            "negative_indices": false,
        }),
        begin: |dtype, options| match dtype {
            "f32" => begin::<f32>(options),
            "f64" => begin::<f64>(options),
            "i64" => begin::<i64>(options),
            "u8" => begin::<u8>(options),
            _ => unreachable!("{dtype} is not in the profile"),
        },
    };
    serve_with_destinations(&worker, "clone pointwise broadcast_to")
}

fn begin<T: Pod + LinalgScalar>(options: &Options) -> Box<dyn Program> {
    program_on(Ndarray::<T> {
        column_major: options["order"] == "F",
        permutes_in_place: options["permute"] == "in_place",
        exchanges_raw_vec: options.get("exchange").is_some_and(|route| route == "raw_vec"),
        cell: PhantomData,
    })
}

struct Ndarray<T> {
    column_major: bool,
    /// `permute_axes` and `permuted_axes` share no code, so each is checked.
    permutes_in_place: bool,
    exchanges_raw_vec: bool,
    cell: PhantomData<T>,
}

impl<T: Pod + LinalgScalar> Library for Ndarray<T> {
    type Cell = T;
    type Tensor = Array<T>;

    fn with_values(&self, dims: &[i64], cells: Vec<T>) -> Outcome<Array<T>> {
        let row_major = Array::from_shape_vec(all_unsigned(dims)?, cells)?;
        if !self.column_major {
            return Ok(row_major);
        }
        let mut array = Array::zeros(row_major.raw_dim().f());
        array.assign(&row_major);
        Ok(array)
    }

    fn filled(&self, dims: &[i64], cell: T) -> Outcome<Array<T>> {
        Ok(Array::from_elem(all_unsigned(dims)?.set_f(self.column_major), cell))
    }

    fn dims(array: &Array<T>) -> &[usize] {
        array.shape()
    }

    fn values(array: &Array<T>) -> Outcome<Vec<T>> {
        Ok(array.iter().copied().collect())
    }

    fn read(array: &Array<T>, at: &[i64]) -> Outcome<T> {
        Ok(array[coordinate(at, array.shape())?])
    }

    fn write(array: &mut Array<T>, at: &[i64], cell: T) -> Outcome<()> {
        let at = coordinate(at, array.shape())?;
        array[at] = cell;
        Ok(())
    }

    fn assign(target: &mut Array<T>, source: &Array<T>) -> Outcome<()> {
        if source.shape() != target.shape() && source.broadcast(target.raw_dim()).is_some() {
            return unsupported("assign broadcasts its source");
        }
        skip_many_empty_rows(target.shape(), source.shape())?;
        target.assign(source);
        Ok(())
    }

    fn apply(
        &self,
        input: &Array<T>,
        operation: Operation,
        tensors: &Tensors<Array<T>>,
    ) -> Outcome<Array<T>> {
        let axis_at = |axis| position(axis, input.ndim()).map(Axis);
        let new_axis_at = |axis| position(axis, input.ndim() + 1).map(Axis);
        let input_and = |names: &[String]| -> Vec<ArrayViewD<T>> {
            let others = names.iter().map(|name| tensors[name].view());
            [input.view()].into_iter().chain(others).collect()
        };
        let mut view = input.clone();
        Ok(match operation {
            Operation::Clone => input.to_owned().into(),
            Operation::Pointwise => (input * &ndarray::arr0(T::one())).into(),
            Operation::Reshape { dims } => view.into_shape_clone(all_unsigned(&dims)?)?,
            // Only a borrowed view may repeat cells, so this one is copied.
            Operation::BroadcastTo { dims } => match input.broadcast(all_unsigned(&dims)?) {
                Some(broadcast) => broadcast.to_shared(),
                None => return Err(Rejection::Refused("broadcast gave None".into())),
            },
            Operation::Permute { axes } => {
                let axes = axes.iter().map(|&axis| position(axis, input.ndim()));
                let axes = axes.collect::<Outcome<Vec<_>>>()?;
                if self.permutes_in_place {
                    view.permute_axes(axes);
                    view
                } else {
                    view.permuted_axes(axes)
                }
            }
            Operation::Transpose { axes: [a, b] } => {
                view.swap_axes(axis_at(a)?.index(), axis_at(b)?.index());
                view
            }
            Operation::Slice { axis, range } => {
                let axis = axis_at(axis)?;
                view.slice_axis_move(axis, slice(range, input.len_of(axis)))
            }
            Operation::Select { axis, index } => {
                let axis = axis_at(axis)?;
                view.index_axis_move(axis, position(index, input.len_of(axis))?)
            }
            Operation::Squeeze { axis } => match axis_at(axis)? {
                axis if input.len_of(axis) > 1 => {
                    unsupported("remove_axis takes a longer axis too")?
                }
                axis => view.remove_axis(axis),
            },
            Operation::Unsqueeze { axis } => view.insert_axis(new_axis_at(axis)?),
            Operation::Flip { axis } => {
                view.invert_axis(axis_at(axis)?);
                view
            }
            Operation::IndexSelect { axis, indices } => {
                input.select(axis_at(axis)?, &all_unsigned(&indices)?).into()
            }
            Operation::Subscript { items } => view.slice_move(&*slice_info(&items, input.shape())?),
            Operation::Replace { items, from } => {
                let place = slice_info(&items, input.shape())?;
                // The write gives `view` cells of its own.
                let mut target = view.slice_mut(&*place);
                skip_many_empty_rows(target.shape(), tensors[&from].shape())?;
                target.assign(&tensors[&from]);
                view
            }
            Operation::Split { axis, sizes, piece } => {
                let axis = axis_at(axis)?;
                match all_unsigned(&sizes)?[..] {
                    [front, back] if front + back == input.len_of(axis) => {
                        let pieces: [_; 2] = input.view().split_at(axis, front).into();
                        pieces[piece].to_shared()
                    }
                    _ => unsupported("split_at takes one position")?,
                }
            }
            Operation::Concat { axis, with } => {
                ndarray::concatenate(axis_at(axis)?, &input_and(&with))?.into()
            }
            Operation::Stack { axis, with } => {
                ndarray::stack(new_axis_at(axis)?, &input_and(&with))?.into()
            }
            _ => unsupported("ndarray has no such operation")?,
        })
    }

    fn apply_extension(
        &self,
        input: &Array<T>,
        extension: Extension,
        _: &Tensors<Array<T>>,
    ) -> Outcome<Array<T>> {
        Ok(match extension {
            Extension::Triangle { .. } if input.ndim() < 2 => {
                unsupported("a scalar is its own triangle")?
            }
            // See the finding `triangle-of-nothing-hangs`.
            Extension::Triangle { .. } if input.is_empty() && is_vast(input.shape()) => {
                unsupported("a triangle visits each row of an empty array")?
            }
            Extension::Triangle { upper: true, diagonal } => input.triu(diagonal as isize).into(),
            Extension::Triangle { upper: false, diagonal } => input.tril(diagonal as isize).into(),
            Extension::Exchange if self.exchanges_raw_vec => through_raw_vec(input)?,
            Extension::Exchange => {
                let standard = input.as_standard_layout();
                let cells = standard.as_slice().expect("a standard layout is a slice");
                Array::from_shape_vec(input.raw_dim(), cells.to_vec())?
            }
            _ => unsupported("ndarray has no such operation")?,
        })
    }

    fn put(&self, target: &mut Array<T>, items: &[PickItem], source: &Array<T>) -> Outcome<()> {
        let items = items.iter().map(basic_item).collect::<Outcome<Vec<_>>>()?;
        let place = slice_info(&items, target.shape())?;
        let mut place = target.slice_mut(&*place);
        skip_many_empty_rows(place.shape(), place.shape())?;
        place.assign(source);
        Ok(())
    }

    fn apply_into(
        &self,
        input: &Array<T>,
        operation: Operation,
        _: &Tensors<Array<T>>,
        out: &mut Array<T>,
    ) -> Outcome<()> {
        skip_many_empty_rows(out.shape(), out.shape())?;
        match operation {
            Operation::Clone => input.assign_to(out),
            Operation::Pointwise => Zip::from(input).map_assign_into(out, |&cell| cell * T::one()),
            Operation::BroadcastTo { .. } => out.assign(input),
            _ => unsupported("ndarray has no such destination")?,
        }
        Ok(())
    }
}

/// The whole allocation goes out, with the strides and the offset that find the cells in it.
fn through_raw_vec<T: Clone>(array: &Array<T>) -> Outcome<Array<T>> {
    let owned = array.clone().into_owned();
    let (dims, strides) = (owned.raw_dim(), owned.strides().to_vec());
    let (mut cells, first) = owned.into_raw_vec_and_offset();
    let Some(first) = first else { return Ok(Array::from_shape_vec(dims, Vec::new())?) };
    // On the way in, the vector starts at the lowest address, and a negative stride is wrapped.
    let before_first = zip(array.shape(), &strides)
        .map(|(extent, &stride)| (extent - 1) * stride.min(0).unsigned_abs());
    cells.drain(..first - before_first.sum::<usize>());
    let strides = Vec::from_iter(strides.iter().map(|&stride| stride as usize));
    Ok(Array::from_shape_vec(dims.strides(IxDyn(&strides)), cells)?)
}

fn basic_item(item: &PickItem) -> Outcome<Item> {
    Ok(match *item {
        PickItem::NewAxis => Item::NewAxis,
        PickItem::Ellipsis => Item::Ellipsis,
        PickItem::Integer(index) => Item::Index(index),
        PickItem::Range(range) => Item::Range(range),
        _ => unsupported("s![] has no index or mask")?,
    })
}

fn is_vast(dims: &[usize]) -> bool {
    dims.iter().filter(|&&extent| extent > 0).product::<usize>() > 1 << 24
}

/// See the finding `assign-of-nothing-hangs`.
fn skip_many_empty_rows(target: &[usize], source: &[usize]) -> Outcome<()> {
    match source {
        [rows @ .., 0] if source == target && rows.iter().product::<usize>() > 1 << 24 => {
            unsupported("assign visits each row of an empty array")
        }
        _ => Ok(()),
    }
}

/// Only ndarray's slices count from the end. Doing so for the rest lets one profile cover both.
fn position(position: i64, count: usize) -> Outcome<usize> {
    unsigned(if position < 0 { position + count as i64 } else { position })
}

fn coordinate(at: &[i64], dims: &[usize]) -> Outcome<IxDyn> {
    // Too many positions must reach ndarray too, so `dims` may not cut `at` short.
    let extents = dims.iter().copied().chain(std::iter::repeat(0));
    let positions = at.iter().zip(extents).map(|(&at, extent)| position(at, extent));
    Ok(IxDyn(&positions.collect::<Outcome<Vec<_>>>()?))
}

/// Unlike Python, ndarray clamps nothing, and writes a backward range with its low end first.
fn slice(Range { start, stop, step }: Range, extent: usize) -> Slice {
    let extent = extent as i64;
    let clamped = |bound: i64| bound.clamp(-extent, extent) as isize;
    let after = |bound: i64| if bound == -1 { extent } else { bound.saturating_add(1) };
    let (low, high) = if step < 0 { (stop.map(after), start.map(after)) } else { (start, stop) };
    Slice { start: low.map_or(0, clamped), end: high.map(clamped), step: step as isize }
}

/// What `s![...]` would build. It needs an entry for every axis, so those left out are spelt out.
fn slice_info(items: &[Item], dims: &[usize]) -> Outcome<Vec<SliceInfoElem>> {
    let mut extents = dims.iter().copied();
    let taken = items.iter().filter(|item| matches!(item, Item::Index(_) | Item::Range(_)));
    let mut spare = dims.len().checked_sub(taken.count());
    let mut info = Vec::new();
    for item in items {
        let entry = match *item {
            Item::NewAxis => SliceInfoElem::NewAxis,
            Item::Index(index) => {
                extents.next();
                SliceInfoElem::Index(index as isize)
            }
            Item::Range(range) => slice(range, extents.next().unwrap_or(0)).into(),
            Item::Ellipsis => {
                let spare = spare.take().ok_or(Rejection::Unsupported("s![] has no ellipsis"))?;
                info.extend(extents.by_ref().take(spare).map(|_| SliceInfoElem::from(..)));
                continue;
            }
            Item::List(_) | Item::Mask(_) => unsupported("s![] has no list or mask")?,
        };
        info.push(entry);
    }
    info.extend(extents.map(|_| SliceInfoElem::from(..)));
    Ok(info)
}
