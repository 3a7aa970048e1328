import { PROXY_VARIABLES } from '@marketglass/core/proxy';
import { stringify as toToml } from 'smol-toml';
import type { App } from '../app.ts';
import { grantsOf } from './grants.ts';
import { launchOf } from './launch.ts';

/** Codex gives a server only the variables that `env_vars` names. It skips those that are unset. */
const NETWORK_VARIABLES = [...PROXY_VARIABLES, 'no_proxy', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS'];

/** So that the server's own error arrives before Codex gives up. */
const SPARE_SECONDS = 5;

function entryOf(app: App) {
  const { command, args, variables } = launchOf(app);
  const { allowed } = grantsOf(app);
  const prompted = allowed.filter(({ risk }) => risk === 'execute');
  return {
    command,
    args,
    env_vars: [...variables.map(({ name }) => name), ...NETWORK_VARIABLES],
    tool_timeout_sec: Math.max(...allowed.map(({ deadlineMs }) => deadlineMs)) / 1000 + SPARE_SECONDS,
    enabled_tools: allowed.map(({ name }) => name),
    ...(prompted.length > 0 && {
      tools: Object.fromEntries(prompted.map(({ name }) => [name, { approval_mode: 'prompt' }])),
    }),
  };
}

/** Codex keeps a server's command and its policy in one table, and TOML refuses a table that is there twice. */
export function codexTables(apps: App[]): string {
  const tables = toToml({ mcp_servers: Object.fromEntries(apps.map((app) => [app.manifest.name, entryOf(app)])) });
  return `# The command and the policy are both here. This replaces any earlier table of the same name.\n${tables}`;
}
