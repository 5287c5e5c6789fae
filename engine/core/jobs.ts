/**
 * Work in numbered pieces that any thread may do. `input` and each result are plain data, and a piece depends only on
 * its number, so the results are the same for any number of threads. runtime/job-thread.ts lists every job.
 */
export interface Job<Input, Result> {
  name: string;
  start(input: Input): (piece: number) => Result;
}

/** Gives the results of pieces 0 to `pieces` − 1. It calls `onProgress` with the share that is done. */
export type Threads = <Input, Result>(
  job: Job<Input, Result>,
  input: Input,
  pieces: number,
  onProgress?: (fraction: number) => void,
) => Result[];

export const oneThread: Threads = (job, input, pieces, onProgress) => {
  const work = job.start(input);
  return Array.from({ length: pieces }, (_, piece) => {
    onProgress?.(piece / pieces);
    return work(piece);
  });
};

/** Less is not worth a thread. */
const LEAST_SHARED_BYTES = 2 ** 25;

/** The collector does not count shared memory, so each has plain memory that lives as long and is never touched. */
const standIns = new WeakMap<SharedArrayBuffer, ArrayBuffer>();
const MOST_STAND_IN_BYTES = 2 ** 28;

/** Memory for a column or a matrix. Threads read a large one without a copy. */
export function roomFor(bytes: number): ArrayBufferLike {
  if (bytes < LEAST_SHARED_BYTES) return new ArrayBuffer(bytes);
  const standIn = new ArrayBuffer(Math.min(bytes, MOST_STAND_IN_BYTES));
  const room = new SharedArrayBuffer(bytes);
  standIns.set(room, standIn);
  return room;
}

export const isShared = ({ buffer }: ArrayBufferView): boolean => buffer instanceof SharedArrayBuffer;

/** An array of the same type, in such memory, that starts with the same values. */
export function roomyCopy<Values extends Int32Array | Float32Array | Float64Array>(
  values: Values,
  length = values.length,
): Values {
  const copy = new (values.constructor as new (room: ArrayBufferLike) => Values)(
    roomFor(length * values.BYTES_PER_ELEMENT),
  );
  copy.set(values);
  return copy;
}
