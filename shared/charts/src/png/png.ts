import { fileURLToPath } from 'node:url';
import { currentScope } from '@marketglass/core/call-scope';
import { lazy } from '@marketglass/core/lazy';
import { render } from './render.ts';

const FILES = {
  wasm: fileURLToPath(new URL(import.meta.resolve('@resvg/resvg-wasm/index_bg.wasm'))),
  font: fileURLToPath(new URL(import.meta.resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf'))),
};

/** Each thread that draws holds a renderer's memory, so there is only one. It does not keep the process alive. */
const pool = lazy(async () => {
  const { Pool } = await import('@marketglass/jobs/pool');
  return new Pool<{ render: typeof render }>({
    file: new URL('./png-thread.ts', import.meta.url),
    heapMb: 128,
    youngHeapMb: 3,
    outOfMemory: 'The picture is too large to draw.',
    threads: 1,
    maxThreads: 1,
  });
});

/** Draws a chart's SVG with the bundled font. That takes long enough to hold up other calls, unless it is on a thread. */
export async function toPng(svg: string, { onThread = false } = {}): Promise<Uint8Array> {
  if (!onThread) return await render(svg, FILES);
  return await (await pool()).run('render', [svg, FILES], currentScope().signal);
}
