import { getHeapStatistics } from 'node:v8';
import { CodedError } from './errors.ts';

/** The young generation, which is up to 96 MiB of the limit, and the server's own objects. */
const RESERVED_BYTES = 130e6;

/** How many bytes of users' data fit in this thread's heap. */
export const heapRoom = () => Math.max(0, getHeapStatistics().heap_size_limit - RESERVED_BYTES);

/** Refuses work that needs more memory than there is, since a heap that overflows ends the process. */
export function requireHeap(bytes: number): void {
  if (bytes <= heapRoom()) return;
  const sizes = `about ${Math.ceil(bytes / 1e6)} MB of memory, and the server has ${Math.floor(heapRoom() / 1e6)} MB for it`;
  const advice = "Use less data, or raise Node's --max-old-space-size.";
  throw new CodedError('limit_exceeded', `Reading this takes ${sizes}. ${advice}`);
}
