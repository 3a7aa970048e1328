import { loadViewer } from '@marketglass/charts/page/viewer-code';
import type { Plugin } from 'rolldown';

/** Bundles the pages' browser code now, in place of the module that bundles it on demand. */
export const bundledViewer: Plugin = {
  name: 'bundled-viewer',
  load: {
    filter: { id: /[\\/]charts[\\/]src[\\/]page[\\/]viewer-code\.ts$/ },
    async handler() {
      const viewers = { file: await loadViewer('file'), app: await loadViewer('app') };
      this.emitFile({
        type: 'asset',
        fileName: 'PAGE_NOTICES.txt',
        source: `The interactive pages hold these libraries.\n\n${viewers.app.notices}\n`,
      });
      return `const viewers = ${JSON.stringify(viewers)}; export const loadViewer = async (host) => viewers[host];`;
    },
  },
};
