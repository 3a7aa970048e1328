// How soon a strategy starts, and how fast a trading day replays, through a real MCP client.
import { spawnSync } from 'node:child_process';
import { connectUnlimited } from './workbench.ts';
