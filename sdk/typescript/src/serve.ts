// The worker's side of docs/protocol.md. It knows no library: describe yours, and call `serve`.

import { createInterface } from "node:readline";

export interface Range {
  start: number | null;
  stop: number | null;
  step: number;
}

export type Selection = { indices: number[] } | { mask: boolean[] };
export type Item = number | "new" | "..." | Range | Selection;

/** How to lay an index or a mask out in memory, as nearly as the library can. */
export type Layout = "dense" | "column_major" | "reversed" | "gappy" | "broadcast";

/** The entries are in row-major order, and `dtype` is one of the profile's `index_dtypes`. */
export interface IndexTensor {
  dims: number[];
  indices: number[];
  dtype: string;
  layout: Layout;
}

export interface MaskTensor {
  dims: number[];
  mask: boolean[];
  layout: Layout;
}

export type PickItem = number | "new" | "..." | Range | IndexTensor | MaskTensor;

/** The little-endian bytes of some cells, at the start of a buffer of their own. */
export type Bytes = Uint8Array<ArrayBuffer>;

/** Each request as an adapter sees it: with tensors for names, and bytes for encoded cells. */
export interface Requests<Tensor> {
  from_values: { dims: number[]; values: Bytes };
  filled: { dims: number[]; value: Bytes };
  clone: { input: Tensor };
  pointwise: { input: Tensor };
  reshape: { input: Tensor; dims: number[] };
  broadcast_to: { input: Tensor; dims: number[] };
  permute: { input: Tensor; axes: number[] };
  transpose: { input: Tensor; axes: [number, number] };
  slice: { input: Tensor; axis: number } & Range;
  narrow: { input: Tensor; axis: number; start: number; length: number };
  select: { input: Tensor; axis: number; index: number };
  squeeze: { input: Tensor; axis: number };
  unsqueeze: { input: Tensor; axis: number };
  flip: { input: Tensor; axis: number };
  index_select: { input: Tensor; axis: number; indices: number[] };
  gather: { input: Tensor; axis: number; dims: number[]; indices: number[] };
  scatter: { input: Tensor; axis: number; source: Tensor; indices: number[] };
  subscript: { input: Tensor; items: Item[] };
  replace: { input: Tensor; items: Item[]; source: Tensor };
  split: { input: Tensor; axis: number; sizes: number[]; piece: number };
  concat: { input: Tensor; others: Tensor[]; axis: number };
  stack: { input: Tensor; others: Tensor[]; axis: number };
  pad: {
    input: Tensor;
    before: number[];
    after: number[];
    mode: "constant" | "edge" | "reflect" | "wrap";
    value: Bytes;
  };
  tile: { input: Tensor; counts: number[] };
  repeat: { input: Tensor; axis: number; counts: number[] };
  roll: { input: Tensor; axis: number; shift: number };
  where: { input: Tensor; mask: boolean[]; source: Tensor };
  pick: { input: Tensor; items: PickItem[] };
  put_copy: { input: Tensor; items: PickItem[]; source: Tensor };
  triangle: { input: Tensor; upper: boolean; diagonal: number };
  exchange: { input: Tensor };
  read: { input: Tensor; at: number[] };
  read_flat: { input: Tensor; index: number };
  write: { input: Tensor; at: number[]; value: Bytes };
  write_flat: { input: Tensor; index: number; value: Bytes };
  assign: { input: Tensor; source: Tensor };
  put: { input: Tensor; items: PickItem[]; source: Tensor };
}

type Operation = keyof Requests<unknown>;
type Change = "write" | "write_flat" | "assign" | "put";
type Read = "read" | "read_flat";

type Handler<Tensor, Op extends Operation> = Op extends Change
  ? (request: Requests<Tensor>[Op]) => void
  : Op extends Read
    ? (request: Requests<Tensor>[Op]) => ArrayBufferView
    : (request: Requests<Tensor>[Op]) => Tensor | Promise<Tensor>;

export type Operations<Tensor> = { [Op in Operation]?: Handler<Tensor, Op> };

/** Each writes its result to `out`, which has that shape. */
export type Destinations<Tensor> = {
  [Op in Exclude<Operation, Change | Read | "from_values" | "filled" | "split">]?: (
    request: Requests<Tensor>[Op],
    out: Tensor,
  ) => unknown;
};

export interface Library<Tensor> {
  profile: Record<string, unknown>;
  /** Only these are sent. One that throws has refused, unless it throws an `Unsupported`. */
  operations: Operations<Tensor>;
  /** For those of the `operations` that can also write to a given tensor. */
  destinations?: Destinations<Tensor>;
  /** Frees the tensors of the last program, and prepares for the next. */
  begin(dtype: string, options: Record<string, string>): void;
  dims(tensor: Tensor): number[];
  values(tensor: Tensor): ArrayBufferView;
  /** For a library whose own errors say that it does not offer something. */
  meansUnsupported?(message: string): boolean;
}

/** The library does not offer this, so the case is skipped. */
export class Unsupported extends Error {}

interface OperationMessage {
  op: Operation;
  out?: string;
  into?: string;
  in?: string;
  from?: string;
  with?: string[];
  value?: string;
  values?: string;
}

type Message =
  | { op: "hello" }
  | { op: "begin"; dtype: string; options: Record<string, string> }
  | { op: "dims" | "values"; in: string }
  | { op: "from_cycle"; out: string; dims: number[]; values: string }
  | { op: "sample"; in: string; indices: number[] }
  | OperationMessage;

const bytesOf = (cells: ArrayBufferView) =>
  Buffer.from(cells.buffer, cells.byteOffset, cells.byteLength);

// Node cuts small Buffers from one pool. These copy, so that a typed array can take `.buffer`.
const decodeValues = (base64: string) => new Uint8Array(Buffer.from(base64, "base64"));
const decodeValue = (bits: string) => new Uint8Array(Buffer.from(bits.slice(2), "hex")).reverse();

const encodeValue = (cell: ArrayBufferView) =>
  `0x${Buffer.from(bytesOf(cell)).reverse().toString("hex")}`;

const cycleLength = 101;
const countOf = (dims: readonly number[]) => dims.reduce((count, extent) => count * extent, 1);

class Worker<Tensor> {
  private readonly tensors = new Map<string, Tensor>();

  constructor(private readonly library: Library<Tensor>) {}

  async answer(message: Message): Promise<object> {
    try {
      return await this.dispatch(message);
    } catch (error) {
      const why = error instanceof Error ? error.message : String(error);
      const unsupported = error instanceof Unsupported || this.library.meansUnsupported?.(why);
      return unsupported ? { unsupported: why } : { refused: why };
    }
  }

  private async dispatch(message: Message): Promise<object> {
    const { library } = this;
    switch (message.op) {
      case "hello":
        return {
          protocol: 1,
          operations: [...Object.keys(library.operations), "from_cycle", "sample"],
          destinations: library.destinations && Object.keys(library.destinations),
          profile: library.profile,
        };
      case "begin":
        this.tensors.clear();
        library.begin(message.dtype, message.options);
        return {};
      case "dims":
        return { dims: library.dims(this.named(message.in)) };
      case "values":
        return { values: bytesOf(library.values(this.named(message.in))).toString("base64") };
      case "from_cycle": {
        const turn = decodeValues(message.values);
        const values = new Uint8Array(countOf(message.dims) * (turn.length / cycleLength));
        bytesOf(values).fill(turn);
        const made = await library.operations.from_values?.({ dims: message.dims, values });
        this.tensors.set(message.out, made as Tensor);
        return {};
      }
      case "sample": {
        const tensor = this.named(message.in);
        const bytes = bytesOf(library.values(tensor));
        const width = bytes.length / countOf(library.dims(tensor));
        const cells = message.indices.map((k) => bytes.subarray(k * width, (k + 1) * width));
        return { values: Buffer.concat(cells).toString("base64") };
      }
      default:
        return message.into === undefined
          ? this.perform(message)
          : this.performInto(message, this.named(message.into));
    }
  }

  private async perform(message: OperationMessage): Promise<object> {
    // The protocol pairs each `op` with its fields, which the compiler cannot see in JSON.
    const handler = this.library.operations[message.op] as (request: object) => unknown;
    const result = await handler(this.requestOf(message));
    if (message.op === "read" || message.op === "read_flat") {
      return { value: encodeValue(result as ArrayBufferView) };
    }
    if (message.out !== undefined) this.tensors.set(message.out, result as Tensor);
    return {};
  }

  private async performInto(message: OperationMessage, out: Tensor): Promise<object> {
    const handlers = this.library.destinations as Record<
      Operation,
      (request: object, out: Tensor) => unknown
    >;
    await handlers[message.op](this.requestOf(message), out);
    return {};
  }

  private requestOf(message: OperationMessage): object {
    return {
      ...message,
      input: message.in && this.named(message.in),
      source: message.from && this.named(message.from),
      others: message.with?.map((name) => this.named(name)),
      value: message.value && decodeValue(message.value),
      values: decodeValues(message.values ?? ""),
    };
  }

  private named(name: string): Tensor {
    const tensor = this.tensors.get(name);
    if (tensor === undefined) throw new Error(`no tensor is named ${name}`);
    return tensor;
  }
}

/** Answers each request on standard input, until that ends. */
export async function serve<Tensor>(library: Library<Tensor>): Promise<void> {
  const worker = new Worker(library);
  for await (const line of createInterface({ input: process.stdin })) {
    const answer = await worker.answer(JSON.parse(line) as Message);
    // The first newline ends any line that the library left open.
    process.stdout.write(`\n${JSON.stringify(answer)}\n`);
  }
}
