// Where a row's random draw comes from: its identifier, or else its place.

/** A hash for each row, from `hashKeys`; or the number of the first row's draw, which the others follow. */
export type Draws = Uint32Array | number;

const SHIFTS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];
const byStep = (valueAt: (step: number, round: number) => number) =>
  Int32Array.from({ length: 64 }, (_, step) => valueAt(step, step >> 4));
const SINES = byStep((step) => Math.floor(Math.abs(Math.sin(step + 1)) * 2 ** 32));
const TURNS = byStep((step, round) => SHIFTS[4 * round + (step & 3)]);
const OFFSETS = byStep((step, round) => 4 * ([step, 5 * step + 1, 3 * step + 5, 7 * step][round] & 15));
const START = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476);
const state = new Int32Array(4);

function digest(buffer: DataView, block: number): void {
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  for (let i = 0; i < 64; i++) {
    const mixed = i < 16 ? (b & c) | (~b & d) : i < 32 ? (d & b) | (~d & c) : i < 48 ? b ^ c ^ d : c ^ (b | ~d);
    const sum = (a + SINES[i] + buffer.getInt32(block + OFFSETS[i], true) + mixed) | 0;
    a = d;
    d = c;
    c = b;
    b = (b + ((sum << TURNS[i]) | (sum >>> (32 - TURNS[i])))) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}

/** The first four bytes of the MD5 (RFC 1321) of the first `length` bytes of `buffer`, which has room for the padding. */
function md5Start(buffer: DataView, length: number): number {
  const end = (length + 72) & ~63;
  buffer.setUint8(length, 0x80);
  for (let at = length + 1; at < end; at += 4) buffer.setInt32(at, 0);
  buffer.setUint32(end - 8, 8 * length, true);
  for (let k = 0; k < 4; k++) state[k] = START[k];
  for (let block = 0; block < end; block += 64) digest(buffer, block);
  buffer.setInt32(0, state[0], true);
  return buffer.getUint32(0);
}

/** The first eight hexadecimal digits of the MD5 of "SEED:KEY" in UTF-8. Every language and database has that hash. */
export function hashKeys(seed: number, keys: readonly string[]): Uint32Array {
  const encoder = new TextEncoder();
  const longest = keys.reduce((most, key) => Math.max(most, key.length), 0);
  const bytes = new Uint8Array(3 * longest + 104);
  const view = new DataView(bytes.buffer);
  const hashes = new Uint32Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    // A whole number is the same key when a data frame has made it 3.0.
    const key = keys[i].includes('.0') ? keys[i].replace(/^(-?\d+)\.0+$/, '$1') : keys[i];
    hashes[i] = md5Start(view, encoder.encodeInto(`${seed}:${key}`, bytes).written);
  }
  return hashes;
}

export const uniformOfHash = (hash: number): number => (hash + 0.5) / 2 ** 32;

/** A number that stands for a row in any stream of draws. */
export const drawNumber = (draws: Draws, row: number): number => (typeof draws === 'number' ? draws + row : draws[row]);
