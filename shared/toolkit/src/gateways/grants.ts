import type { App } from '../app.ts';
import type { Limit } from '../policy/policy.ts';
import type { Risk } from '../risk.ts';

export interface AllowedTool {
  name: string;
  risk: Risk;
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
