import { stringify as toToml } from 'smol-toml';
import { Scalar, stringify } from 'yaml';
import { printable } from '../log.ts';
import type { Limit } from '../policy/policy.ts';
import type { Risk } from '../risk.ts';
import type { Launch } from './launch.ts';

export interface AllowedTool {
  name: string;
  risk: Risk;
  limits: Limit[];
}

/** The policy that the server itself enforces, tool by tool. */
export interface Grants {
  server: string;
  launch: Launch;
  allowed: AllowedTool[];
  refused: string[];
}

const toJson = (value: unknown) => JSON.stringify(value, null, 2);
/** Only in double quotes can YAML hold the escapes that `print` writes. */
const quotedIfOdd = (_: unknown, value: unknown) =>
  typeof value === 'string' && printable(value) !== value
    ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE })
    : value;
const toYaml = (value: unknown) => stringify(value, quotedIfOdd, { lineWidth: 0, doubleQuotedAsJSON: true });
const byName = <T>(tools: AllowedTool[], entryOf: (tool: AllowedTool) => T) =>
  Object.fromEntries(tools.map((tool) => [tool.name, entryOf(tool)]));
const ofRisk = (tools: AllowedTool[], risk: Risk) => tools.filter((tool) => tool.risk === risk);

function policyLayer({ allowed }: Grants): string {
  return toJson({
    version: '1',
    default: 'deny',
    tools: byName(allowed, ({ limits }) => (limits.length > 0 ? { limits } : {})),
  });
}

/** Intercept takes one rate limit a window, so the tightest stands. */
function interceptRules({ name, limits }: AllowedTool) {
  const loosestFirst = limits.toSorted((a, b) => b.max - a.max);
  return [...new Map(loosestFirst.map(({ window, max }) => [window, max]))].map(([window, max]) => ({
    name: `${name} per ${window}`,
    rate_limit: `${max}/${window}`,
    on_deny: `${name} is limited to ${max} calls per ${window}. Wait and try again.`,
  }));
}

function intercept({ server, allowed }: Grants): string {
  const tools = byName(allowed, (tool) => ({ rules: interceptRules(tool) }));
  return toYaml({ version: '1', description: `Marketglass ${server}`, default: 'deny', tools });
}

function agentgateway({ server, launch, allowed }: Grants): string {
  const rule = `mcp.tool.target == "${server}" && mcp.tool.name in ${JSON.stringify(allowed.map(({ name }) => name))}`;
  const route = {
    policies: { mcpAuthorization: { rules: [rule] } },
    backends: [{ mcp: { targets: [{ name: server, stdio: { cmd: launch.command, args: launch.args } }] } }],
  };
  return toYaml({ binds: [{ port: 3000, listeners: [{ routes: [route] }] }] });
}

function docker({ server, allowed }: Grants): string {
  return [
    `docker mcp gateway run --servers ${server}`,
    ...allowed.map(({ name }) => `  --tools ${server}:${name}`),
  ].join(' \\\n');
}

/** Claude Code prompts for a tool that is not listed, so refused ones are denied by name. */
function claudeCode({ server, allowed, refused }: Grants): string {
  const rule = (name: string) => `mcp__${server}__${name}`;
  const rulesFor = (risk: Risk) => ofRisk(allowed, risk).map(({ name }) => rule(name));
  return toJson({ permissions: { allow: rulesFor('read'), ask: rulesFor('execute'), deny: refused.map(rule) } });
}

function codex({ server, launch, allowed }: Grants): string {
  const prompted = ofRisk(allowed, 'execute');
  const entry = {
    ...launch,
    enabled_tools: allowed.map(({ name }) => name),
    default_tools_approval_mode: 'writes',
    ...(prompted.length > 0 && { tools: byName(prompted, () => ({ approval_mode: 'prompt' })) }),
  };
  return toToml({ mcp_servers: { [server]: entry } });
}

export const POLICY_FORMATS = {
  policylayer: policyLayer,
  intercept,
  agentgateway,
  docker,
  'claude-code': claudeCode,
  codex,
};
