import { setFlagsFromString } from 'node:v8';

/** Starting a thread resets this flag. */
const keepYoungHeapSize = () => setFlagsFromString('--semi-space-growth-factor=1');

/** V8 spends memory freely to save a little time. A server that runs for weeks under load is better small. */
export function favourSmallMemory(): void {
  // A heap would grow to several times what it holds, and the space for new objects to 32 MB.
  setFlagsFromString('--heap-growing-percent=20');
  keepYoungHeapSize();
  process.on('worker', (thread) => thread.once('online', keepYoungHeapSize));
  // Optimizing the picture renderer's WebAssembly would take 50 MB, which the allocator then keeps.
  setFlagsFromString('--wasm-num-compilation-tasks=1');
  setFlagsFromString('--no-wasm-loop-unrolling');
}
