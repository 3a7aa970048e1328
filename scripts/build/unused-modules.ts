import type { Plugin } from 'rolldown';

/**
 * cacache's `verify` and `rm` load glob, and the `cp` of its file helpers loads semver. The store calls none of them,
 * but a bundler keeps whatever CommonJS requires, and a server's first write would wait for it all.
 */
const UNUSED = /node_modules[\\/](cacache[\\/]lib[\\/](verify|rm)|@npmcli[\\/]fs[\\/]lib[\\/]cp[\\/]index)\.js$/;

export const unusedModules: Plugin = {
  name: 'unused-modules',
  load: { filter: { id: UNUSED }, handler: () => 'module.exports = { entry: {} };' },
};
