// The codecs that Node 20 lacks, each its reference implementation in WebAssembly.

export type Unpack = (packed: Uint8Array, size: number) => Uint8Array;

const checked =
  (unpack: Unpack): Unpack =>
  (packed, size) => {
    const bytes = size === 0 ? new Uint8Array() : unpack(packed, size);
    if (bytes.length !== size) throw new Error('a compressed block is damaged');
    return bytes;
  };

export async function zstd(): Promise<Unpack> {
  const { ZSTDDecoder } = await import('zstddec');
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return checked((packed, size) => decoder.decode(packed, size));
}

export async function lz4Frames(): Promise<Unpack> {
  const { default: unpack } = await import('@foxglove/wasm-lz4');
  await unpack.isLoaded;
  return checked(unpack);
}
