import { openRedis, type RedisConnection } from '@marketglass/store/redis-connection';
import { log } from './log.ts';

const TIMEOUT_MS = 2000;

/** The connection for limits and the store. Its commands fail at once while Redis is down, so that no call waits for it. */
export function connectRedis(url: string, demo: boolean): Promise<RedisConnection> {
  const options = {
    // Simulated candles and waits must never reach a real replica.
    keyPrefix: demo ? 'marketglass-demo:' : 'marketglass:',
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    connectTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    disconnectTimeout: 0,
  };
  return openRedis(url, options, log);
}
