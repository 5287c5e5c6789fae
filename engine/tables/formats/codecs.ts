// The codecs that Node 20 lacks, each its reference implementation in WebAssembly.

type Unpack = (packed: Uint8Array, size: number) => Uint8Array;

/** The decoders have 2 GB of memory, and do not notice when they are asked for more. */
const MOST_BYTES = 1.9e9;

const checked =
  (unpack: Unpack): Unpack =>
  (packed, size) => {
    if (!(size >= 0 && size + packed.length <= MOST_BYTES)) throw new Error('a compressed block is too large');
    const bytes = size === 0 ? new Uint8Array() : unpack(packed, size);
    if (bytes.length !== size) throw new Error('a compressed block is damaged');
    // A small Buffer shares its memory with others, and so could not be handed to another thread.
    return bytes.buffer.byteLength === size ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
  };

export async function zstd(): Promise<Unpack> {
  const { default: library } = await import('@foxglove/wasm-zstd');
  await library.isLoaded;
  return checked(library.decompress);
}

export async function lz4Frames(): Promise<Unpack> {
  const { default: unpack } = await import('@foxglove/wasm-lz4');
  await unpack.isLoaded;
  return checked(unpack);
}
