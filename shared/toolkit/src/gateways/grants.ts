import { invalidInput } from '@marketglass/core/errors';
import type { App } from '../app.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import type { Limit } from '../policy/policy.ts';
import type { Risk } from '../risk.ts';

export interface AllowedTool {
  name: string;
  risk: Risk;
  deadlineMs: number;
  limits: Limit[];
}

/** The policy that the server itself enforces, tool by tool. */
export interface Grants {
  server: string;
  allowed: AllowedTool[];
  refused: string[];
}

export interface PolicyFormat {
  /** Whether the output also starts the server, and so carries its flags. */
  startsServer: boolean;
  write(grants: Grants, app: App): string;
}

export function grantsOf(app: App): Grants {
  const { name: server, tools } = app.manifest;
  const allowed = app.visibleTools(LOCAL_CALLER).flatMap((tool) => {
    const limits = app.enforcer.limitsOn(tool);
    return limits ? [{ name: tool.name, risk: tool.risk, deadlineMs: tool.deadlineMs, limits }] : [];
  });
  // Some gateways read an empty allow-list as "allow everything".
  if (allowed.length === 0) throw invalidInput('These flags allow no tool, so there is no policy to write.');
  const refused = tools.map(({ name }) => name).filter((name) => !allowed.some((tool) => tool.name === name));
  return { server, allowed, refused };
}
