// TensorFlow.js on its CPU backend. Its tensors are immutable, so nothing here writes to one.

import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";

import { serve, Unsupported } from "tensorlaws-worker";
import type {
  Bytes,
  IndexTensor,
  Item,
  MaskTensor,
  Operations,
  PickItem,
  Range,
  Selection,
} from "tensorlaws-worker";

const elementTypes = {
  f32: { dtype: "float32", Cells: Float32Array },
  i32: { dtype: "int32", Cells: Int32Array },
  bool: { dtype: "bool", Cells: Uint8Array },
  c64: { dtype: "complex64", Cells: Float32Array },
} as const;

type ElementName = keyof typeof elementTypes;

let element: (typeof elementTypes)[ElementName] = elementTypes.f32;
let options: Record<string, string> = {};

const wholeAxis: Range = { start: null, stop: null, step: 1 };

/** For the calls that take no negative position: to skip those would leave too few cases. */
const fromFront = (position: number, count: number) => (position < 0 ? position + count : position);

/** An entry for each axis of `tensor`: `chosen` on `axis`, and `rest` on the others. */
function alongAxis<Entry>(tensor: tf.Tensor, axis: number, chosen: Entry, rest: Entry): Entry[] {
  return tensor.shape.map((_, each) => (each === fromFront(axis, tensor.rank) ? chosen : rest));
}

function entryAt<Entry>(list: Entry[], position: number): Entry {
  const entry = list.at(position);
  if (entry === undefined) throw new RangeError(`no entry at ${String(position)}`);
  return entry;
}

function fromValues(dims: number[], values: Bytes): tf.Tensor {
  const cells = new element.Cells(values.buffer);
  if (element.dtype !== "complex64") return tf.tensor(cells, dims, element.dtype);
  const real = cells.filter((_, position) => position % 2 === 0);
  const imaginary = cells.filter((_, position) => position % 2 === 1);
  return tf.complex(tf.tensor(real, dims), tf.tensor(imaginary, dims));
}

/**
 * Refuses a malformed result as soon as it is made. Otherwise the blame would fall on the next
 * operation to use it, or on the worker for an answer that breaks the protocol.
 */
function checkedDims(tensor: tf.Tensor): number[] {
  const data = tensor.dataSync();
  const count = tensor.dtype === "complex64" ? data.length / 2 : data.length;
  if (!ArrayBuffer.isView(data)) throw new Error("its data is not a typed array");
  if (count !== tensor.size) {
    throw new Error(`it has ${String(count)} cells in a shape of [${tensor.shape.join(", ")}]`);
  }
  return tensor.shape;
}

function numberOf(value: Bytes): number {
  if (element.dtype === "complex64") throw new Unsupported("a constant is a real number");
  return entryAt([...new element.Cells(value.buffer)], 0);
}

function read(tensor: tf.Tensor, at: number[]): ArrayBufferView {
  if (element.dtype === "complex64") throw new Unsupported("a TensorBuffer is never complex");
  const coordinate = at.map((position, axis) => fromFront(position, entryAt(tensor.shape, axis)));
  return element.Cells.of(tensor.bufferSync().get(...coordinate));
}

/** What `gatherND` and `tensorScatterUpdate` take: a whole coordinate for each entry. */
function coordinatesOf(indices: number[], dims: number[], axis: number): tf.Tensor {
  if (element.dtype === "complex64") throw new Unsupported("a TensorBuffer is never complex");
  const layout = tf.buffer(dims);
  const coordinates = indices.flatMap((index, cell) => {
    const coordinate = layout.indexToLoc(cell);
    coordinate[fromFront(axis, dims.length)] = index;
    return coordinate;
  });
  return tf.tensor(Int32Array.from(coordinates), [...dims, dims.length]);
}

const isRange = (item: Item): item is Range => typeof item === "object" && "step" in item;
const isSelection = (item: Item): item is Selection => typeof item === "object" && !isRange(item);

/** The range that stands for an item. It is a placeholder where a bit mask overrides it. */
function rangeOf(item: Item): Range {
  if (typeof item === "number") return { start: item, stop: item + 1, step: 1 };
  return isRange(item) ? item : wholeAxis;
}

function bitMask<Entry>(entries: Entry[], isSet: (entry: Entry) => boolean): number {
  return entries.reduce((bits, entry, position) => bits | (Number(isSet(entry)) << position), 0);
}

/** `tensor[items]`, with the axis of a list or a mask left whole. */
function stridedSlice(tensor: tf.Tensor, items: Item[]): tf.Tensor {
  const ranges = items.map(rangeOf);
  return tf.stridedSlice(
    tensor,
    ranges.map(({ start }) => start ?? 0),
    ranges.map(({ stop }) => stop ?? 0),
    ranges.map(({ step }) => step),
    bitMask(ranges, ({ start }) => start === null),
    bitMask(ranges, ({ stop }) => stop === null),
    bitMask(items, (item) => item === "..."),
    bitMask(items, (item) => item === "new"),
    bitMask(items, (item) => typeof item === "number"),
  );
}

/** The axis of `sliced`, from `stridedSlice`, that `items[position]` has left whole. */
function axisOf(sliced: tf.Tensor, items: Item[], position: number): number {
  // An integer leaves no axis. An ellipsis leaves any number, so past one we count from the end.
  const axesOf = (some: Item[]) => some.filter((item) => typeof item !== "number").length;
  const before = items.slice(0, position);
  return before.includes("...") ? sliced.rank - axesOf(items.slice(position)) : axesOf(before);
}

async function subscript(tensor: tf.Tensor, items: Item[]): Promise<tf.Tensor> {
  const sliced = stridedSlice(tensor, items);
  const selection = items.find(isSelection);
  if (selection === undefined) return sliced;

  const axis = axisOf(sliced, items, items.indexOf(selection));
  return "mask" in selection
    ? tf.booleanMaskAsync(sliced, tf.tensor1d(selection.mask, "bool"), axis)
    : tf.gather(sliced, tf.tensor1d(selection.indices, "int32"), axis);
}

const isTensor = (item: PickItem): item is IndexTensor | MaskTensor =>
  typeof item === "object" && "dims" in item;
const isIndex = (item: PickItem): item is IndexTensor => isTensor(item) && "indices" in item;
const isWhole = (item: Item) =>
  item === "..." || (isRange(item) && item.start === null && item.stop === null && item.step === 1);

const tensorOf = (item: IndexTensor | MaskTensor) =>
  isIndex(item)
    ? tf.tensor(Int32Array.from(item.indices), item.dims)
    : tf.tensor(Uint8Array.from(item.mask, Number), item.dims, "bool");

/** A whole range for each axis that an index or a mask takes. */
function basicItems(items: PickItem[]): Item[] {
  return items.flatMap((item): Item[] => {
    if (!isTensor(item)) return [item];
    return isIndex(item) ? [wholeAxis] : item.dims.map(() => wholeAxis);
  });
}

/** The indices, broadcast together, as the coordinates that `gatherND` takes. */
function stacked(indices: IndexTensor[]): tf.Tensor {
  const dims = indices
    .map((index) => index.dims)
    .reduce(tf.broadcast_util.assertAndGetBroadcastShape);
  const zeros = tf.zeros(dims, "int32");
  return tf.stack(
    indices.map((index) => tf.add(tensorOf(index), zeros)),
    dims.length,
  );
}

async function pick(tensor: tf.Tensor, items: PickItem[]): Promise<tf.Tensor> {
  const basic = basicItems(items);
  const sliced = basic.every(isWhole) ? tensor : stridedSlice(tensor, basic);
  const position = items.findIndex(isTensor);
  const axis = axisOf(sliced, basic, position);
  const tensors = items.filter(isTensor);
  const first = entryAt(tensors, 0);
  if (tensors.length === 1) {
    return isIndex(first)
      ? tf.gather(sliced, tensorOf(first), axis)
      : tf.booleanMaskAsync(sliced, tensorOf(first), axis);
  }
  const together = items.slice(position, position + tensors.length);
  if (axis > 0 || !together.every(isIndex))
    throw new Unsupported("gatherND takes indices for the leading axes");
  if (element.dtype === "complex64") throw new Unsupported("a TensorBuffer is never complex");
  if (sliced.size === 0) throw new Unsupported("gatherND takes no empty input");
  return tf.gatherND(sliced, stacked(together));
}

function triangle(tensor: tf.Tensor, upper: boolean, diagonal: number): tf.Tensor {
  const width = upper ? 0 - diagonal : diagonal;
  if (width < 0) throw new Unsupported("a band holds the main diagonal");
  // See the finding `band-of-nothing-is-refused`.
  if (
    tensor.size === 0 &&
    tensor.shape.reduce((count, extent) => count * (extent || 1), 1) > 2 ** 20
  )
    throw new Unsupported("bandPart spends memory on each extent, even with no cells");
  // As a number it may not pass the extent. As a tensor it may.
  const fits = width <= entryAt(tensor.shape, upper ? -2 : -1);
  const band = fits ? width : tf.scalar(width, "int32");
  return upper ? tf.linalg.bandPart(tensor, band, -1) : tf.linalg.bandPart(tensor, -1, band);
}

async function exchange(tensor: tf.Tensor): Promise<tf.Tensor> {
  if (options.exchange === "weights") {
    const { data, specs } = await tf.io.encodeWeights({ tensor });
    return entryAt(Object.values(tf.io.decodeWeights(data, specs)), 0);
  }
  if (element.dtype === "complex64") throw new Unsupported("only weights come back as complex");
  if (options.exchange === "array")
    return tf.tensor(await tensor.array(), tensor.shape, tensor.dtype);
  return (await tensor.buffer()).toTensor();
}

const operations: Operations<tf.Tensor> = {
  from_values: ({ dims, values }) => fromValues(dims, values),
  filled: ({ dims, value }) => tf.fill(dims, numberOf(value), element.dtype),
  read: ({ input, at }) => read(input, at),
  clone: ({ input }) => tf.clone(input),
  pointwise: ({ input }) => tf.mul(input, tf.ones([], input.dtype)),
  reshape: ({ input, dims }) => tf.reshape(input, dims),
  broadcast_to: ({ input, dims }) => tf.broadcastTo(input, dims),
  squeeze: ({ input, axis }) => tf.squeeze(input, [axis]),
  unsqueeze: ({ input, axis }) => tf.expandDims(input, axis),
  flip: ({ input, axis }) => tf.reverse(input, axis),
  index_select: ({ input, axis, indices }) => tf.gather(input, tf.tensor1d(indices, "int32"), axis),
  subscript: ({ input, items }) => subscript(input, items),
  pick: ({ input, items }) => pick(input, items),
  triangle: ({ input, upper, diagonal }) => triangle(input, upper, diagonal),
  exchange: ({ input }) => exchange(input),
  split: ({ input, axis, sizes, piece }) => entryAt(tf.split(input, sizes, axis), piece),
  concat: ({ input, others, axis }) => tf.concat([input, ...others], axis),
  stack: ({ input, others, axis }) => tf.stack([input, ...others], axis),
  tile: ({ input, counts }) => tf.tile(input, counts),
  where: ({ input, mask, source }) => tf.where(tf.tensor(mask, input.shape, "bool"), input, source),

  permute({ input, axes }) {
    if (axes.some((axis) => axis < 0)) throw new Unsupported("transpose counts from the front");
    return tf.transpose(input, axes);
  },

  slice({ input, axis, start, stop, step }) {
    return stridedSlice(input, alongAxis(input, axis, { start, stop, step }, wholeAxis));
  },

  narrow({ input, axis, start, length }) {
    const begin = fromFront(start, entryAt(input.shape, axis));
    return tf.slice(input, alongAxis(input, axis, begin, 0), alongAxis(input, axis, length, -1));
  },

  select({ input, axis, index }) {
    if (entryAt(input.shape, axis) > 2 ** 16) throw new Unsupported("unstack makes every piece");
    return entryAt(tf.unstack(input, axis), index);
  },

  gather({ input, axis, dims, indices }) {
    // Only along the last axis is this a `gather` whose other axes are all batches.
    const last = input.rank - 1;
    if (fromFront(axis, input.rank) === last)
      return tf.gather(input, tf.tensor(indices, dims, "int32"), axis, last);
    if (input.size === 0) throw new Unsupported("gatherND takes no empty input");
    return tf.gatherND(input, coordinatesOf(indices, dims, axis));
  },

  scatter({ input, axis, source, indices }) {
    return tf.tensorScatterUpdate(input, coordinatesOf(indices, source.shape, axis), source);
  },

  pad({ input, before, after, mode, value }) {
    if (input.rank === 0) throw new Unsupported("a scalar has no pad");
    const widths = before.map((width, axis): [number, number] => [width, entryAt(after, axis)]);
    if (mode === "constant") return tf.pad(input, widths, numberOf(value));
    if (mode !== "reflect") throw new Unsupported(`no pad in mode ${mode}`);
    if (input.size === 0) throw new Unsupported("mirrorPad needs each width below its extent");
    return tf.mirrorPad(input, widths, mode);
  },
};

tf.enableProdMode(); // It silences the advice to install a faster backend.
await tf.setBackend("cpu");
tf.engine().startScope();

await serve<tf.Tensor>({
  profile: {
    dtypes: Object.keys(elementTypes),
    index_dtypes: ["i32"],
    options: { exchange: ["buffer", "array", "weights"] },
    min_argument: -(2 ** 31 - 1),
    max_argument: 2 ** 31 - 1,
    // It checks few arguments: it takes a repeated axis in a transpose, for one.
    invalid_requests: false,
    negative_indices: false,
    // Cells pass through JavaScript's doubles, which may change the bits of a NaN.
    nans: false,
  },
  operations,
  begin(dtype, chosen) {
    // A scope owns every tensor made in it, so this frees the indices and unused pieces too.
    tf.engine().endScope();
    tf.engine().startScope();
    element = elementTypes[dtype as ElementName];
    options = chosen;
  },
  dims: checkedDims,
  values: (tensor) => tensor.dataSync(),
  meansUnsupported: (message) => message.includes("does not support complex64"),
});
