import { dirname, join } from 'node:path';
import type { Plugin } from 'rolldown';

const STARTER = "'worker.js'";
const FILE_NAME = 'piscina-thread.js';

/** Piscina starts each thread from a file beside its own, which a bundler cannot see. This ships that file. */
export const piscinaThread: Plugin = {
  name: 'piscina-thread',
  transform: {
    filter: { id: /[\\/]piscina[\\/]dist[\\/]index\.js$/ },
    handler(code, id) {
      if (!code.includes(STARTER)) this.error(`Piscina no longer starts its threads from ${STARTER}`);
      this.emitFile({ type: 'chunk', id: join(dirname(id), 'worker.js'), fileName: FILE_NAME });
      return code.replace(STARTER, JSON.stringify(FILE_NAME));
    },
  },
};
