import type { Manifest } from '@marketglass/toolkit/manifest';

const ALLOW_DIR = {
  name: 'MARKETGLASS_ALLOW_DIR',
  description: 'A folder whose files the tools may read',
  type: 'directory',
};
const DEMO = { name: 'MARKETGLASS_DEMO', description: 'Use simulated data: no key, no network', type: 'boolean' };

/** The manifest of a desktop bundle, whose settings become the server's variables. */
export function mcpbManifest(server: Manifest, description: string) {
  const own = server.variables
    // A name such as BTSE_<ID>_API_KEY stands for a family, which a fixed form cannot ask for.
    .filter(({ name }) => /^\w+$/.test(name))
    .map((variable) => ({ ...variable, type: 'string' }));
  const settings: (typeof own)[number][] = [...own, ALLOW_DIR, DEMO];
  const settingOf = ({ name, description, type, secret }: (typeof settings)[number]) => {
    // Without a default, a host passes the placeholder itself for a setting left empty.
    const blank = type === 'boolean' ? false : '';
    return [name.toLowerCase(), { type, title: name, description, sensitive: secret ?? false, default: blank }];
  };
  return {
    manifest_version: '0.3',
    name: `marketglass-${server.name}`,
    display_name: server.title,
    version: server.version,
    description,
    author: { name: 'The Marketglass authors' },
    license: 'MIT',
    compatibility: { runtimes: { node: '>=20.19' } },
    server: {
      type: 'node',
      entry_point: 'dist/main.js',
      mcp_config: {
        command: 'node',
        args: [`\${__dirname}/dist/main.js`],
        env: Object.fromEntries(settings.map(({ name }) => [name, `\${user_config.${name.toLowerCase()}}`])),
      },
    },
    user_config: Object.fromEntries(settings.map(settingOf)),
    tools: server.tools.map(({ name, title }) => ({ name, description: title })),
  };
}
