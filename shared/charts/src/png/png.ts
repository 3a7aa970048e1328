import { readFile } from 'node:fs/promises';
import { lazy } from '@marketglass/core/lazy';

const renderer = lazy(async () => {
  const [{ initWasm, Resvg }, wasm, font] = await Promise.all([
    import('@resvg/resvg-wasm'),
    readFile(new URL(import.meta.resolve('@resvg/resvg-wasm/index_bg.wasm'))),
    readFile(new URL(import.meta.resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf'))),
  ]);
  await initWasm(wasm);
  return { Resvg, font };
});

/** Draws a chart's SVG with the bundled font. The renderer loads on first use. */
export async function toPng(svg: string): Promise<Uint8Array> {
  const { Resvg, font } = await renderer();
  const drawing = new Resvg(svg, { font: { fontBuffers: [font] } });
  const image = drawing.render();
  try {
    return image.asPng();
  } finally {
    // WebAssembly memory is not garbage collected.
    image.free();
    drawing.free();
  }
}
