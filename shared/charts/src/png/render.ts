import { readFile } from 'node:fs/promises';

/** The paths of the renderer's WebAssembly and of the font. */
export interface RendererFiles {
  wasm: string;
  font: string;
}

async function load(files: RendererFiles) {
  const [{ initWasm, Resvg }, wasm, font] = await Promise.all([
    import('@resvg/resvg-wasm'),
    readFile(files.wasm),
    readFile(files.font),
  ]);
  await initWasm(wasm);
  return { Resvg, font };
}

let renderer: ReturnType<typeof load> | undefined;

/** Draws an SVG on the thread that calls it. The renderer loads on first use. */
export async function render(svg: string, files: RendererFiles): Promise<Uint8Array> {
  renderer ??= load(files);
  const { Resvg, font } = await renderer;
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
