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
