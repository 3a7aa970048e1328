// Node's types leave WebAssembly out.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

const PAGE_BYTES = 65_536;

/**
 * Gives a function that starts a module on a memory of at least `bytes`. That never grows, so views of it stay valid.
 * The module imports the memory, and any `functions`, from "workspace".
 */
export function wasmStarter<Exports>(binary: Uint8Array) {
  let compiled: object | undefined;
  return (bytes: number, functions: object = {}): { kernel: Exports; buffer: ArrayBuffer } => {
    const pages = Math.ceil(bytes / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    compiled ??= new WebAssembly.Module(binary);
    const { exports } = new WebAssembly.Instance(compiled, { workspace: { memory, ...functions } });
    return { kernel: exports as Exports, buffer: memory.buffer };
  };
}
