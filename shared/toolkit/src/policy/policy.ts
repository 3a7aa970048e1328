import type { ToolEntry } from '../manifest.ts';

export const WINDOW_SECONDS = { minute: 60, hour: 3600, day: 86_400 } as const;

export interface Limit {
  /** Limits that name the same counter and window share one count. */
  counter: string;
  window: keyof typeof WINDOW_SECONDS;
  max: number;
  scope: 'grant';
}

/** The part of PolicyLayer's JSON format that the server enforces. */
export interface Policy {
  version: '1';
  default: 'allow' | 'deny';
  hide?: string[];
  all_tools?: { limits?: Limit[] };
  tools?: Record<string, { limits?: Limit[] }>;
}

const EXECUTE_CALLS_A_MINUTE = 10;

export function defaultPolicy(tools: readonly ToolEntry[]): Policy {
  const rule = ({ name, risk, neverLimited }: ToolEntry): { limits?: Limit[] } =>
    risk === 'read' || neverLimited
      ? {}
      : { limits: [{ counter: `${name}_rate`, window: 'minute', max: EXECUTE_CALLS_A_MINUTE, scope: 'grant' }] };
  return { version: '1', default: 'deny', tools: Object.fromEntries(tools.map((tool) => [tool.name, rule(tool)])) };
}
