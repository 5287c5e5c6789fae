// The parts of the library's tableFromIPC, which it ships without declarations at these paths.
declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export function decodeIPC(bytes: Uint8Array): {
    records: { compression?: { codec: number } | null }[];
    dictsBeforeRecord?: number[];
  };
}

declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  import type { ExtractionOptions, Table } from '@uwdata/flechette';
  export function createTable(messages: object, options: ExtractionOptions): Table;
}

declare module '@uwdata/flechette/src/index.js' {
  export { CompressionType, setCompressionCodec } from '@uwdata/flechette';
}
