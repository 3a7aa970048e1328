import { binary } from './compare.wasm.ts';

/** The function that compare-source.ts exports. */
export type Kernel = (left: number, leftEnd: number, right: number, step: number, above: number, below: number) => void;

// Node's types leave WebAssembly out.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { compare: Kernel } };
};

const PAGE_BYTES = 65_536;

let compiled: object | undefined;

/** Starts the kernel on a memory of at least `bytes`. That never grows, so views of it stay valid. */
export function startKernel(bytes: number): { kernel: Kernel; buffer: ArrayBuffer } {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  compiled ??= new WebAssembly.Module(binary);
  const { exports } = new WebAssembly.Instance(compiled, { comparer: { memory } });
  return { kernel: exports.compare, buffer: memory.buffer };
}
