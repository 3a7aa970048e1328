import { pathToFileURL } from 'node:url';
import type { Plugin } from 'rolldown';

/** A `.wasm.ts` file assembles WebAssembly text as it loads, and exports the `binary`. This ships only those bytes. */
export const assembled: Plugin = {
  name: 'assembled',
  load: {
    filter: { id: /\.wasm\.ts$/ },
    async handler(id) {
      const { binary } = await import(pathToFileURL(id).href);
      return `export const binary = new Uint8Array([${binary}]);`;
    },
  },
};
