// Where a row's random draw comes from: its identifier, or else its place.

/** A hash for each row, from `hashKeys`; or the number of the first row's draw, which the others follow. */
export type Draws = Uint32Array | number;

const SHIFTS = Uint8Array.of(7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21);
const SINES = Int32Array.from({ length: 64 }, (_, i) => Math.floor(Math.abs(Math.sin(i + 1)) * 2 ** 32));

/** The first four bytes of the MD5 (RFC 1321) of the first `length` bytes of `buffer`, which has room for the padding. */
function md5Start(buffer: DataView, length: number): number {
  const end = (length + 72) & ~63;
  buffer.setUint8(length, 0x80);
  for (let at = length + 1; at < end; at++) buffer.setUint8(at, 0);
  buffer.setUint32(end - 8, 8 * length, true);
  let [a0, b0, c0, d0] = [0x67452301, 0xefcdab89 | 0, 0x98badcfe | 0, 0x10325476];
  for (let block = 0; block < end; block += 64) {
    let [a, b, c, d] = [a0, b0, c0, d0];
    for (let i = 0; i < 64; i++) {
      const round = i >> 4;
      const mixed =
        round === 0 ? (b & c) | (~b & d) : round === 1 ? (d & b) | (~d & c) : round === 2 ? b ^ c ^ d : c ^ (b | ~d);
      const word = (round === 0 ? i : round === 1 ? 5 * i + 1 : round === 2 ? 3 * i + 5 : 7 * i) & 15;
      const sum = (a + mixed + SINES[i] + buffer.getInt32(block + 4 * word, true)) | 0;
      const shift = SHIFTS[4 * round + (i & 3)];
      a = d;
      d = c;
      c = b;
      b = (b + ((sum << shift) | (sum >>> (32 - shift)))) | 0;
    }
    a0 = (a0 + a) | 0;
    b0 = (b0 + b) | 0;
    c0 = (c0 + c) | 0;
    d0 = (d0 + d) | 0;
  }
  buffer.setInt32(0, a0, true);
  return buffer.getUint32(0);
}

/** The first eight hexadecimal digits of the MD5 of "SEED:KEY" in UTF-8. Every language and database has that hash. */
export function hashKeys(seed: number, keys: readonly string[]): Uint32Array {
  const encoder = new TextEncoder();
  const longest = keys.reduce((most, key) => Math.max(most, key.length), 0);
  const bytes = new Uint8Array(3 * longest + 96);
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
