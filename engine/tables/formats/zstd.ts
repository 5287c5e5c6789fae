/** Zstandard, which Node 20 lacks. In WebAssembly it is several times as quick as the one that comes with hyparquet. */
export async function zstdDecoder(): Promise<(packed: Uint8Array, size: number) => Uint8Array> {
  const { ZSTDDecoder } = await import('zstddec');
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return (packed, size) => {
    const bytes = decoder.decode(packed, size);
    if (bytes.length !== size) throw new Error('a compressed block is damaged');
    return bytes;
  };
}
