import { Redis } from 'ioredis';
import { log } from './log.ts';

const TIMEOUT_MS = 2000;

/** Resolves once connected or refused. It then reconnects by itself, and commands fail at once while it is down. */
export async function connectRedis(url: string, demo: boolean): Promise<Redis> {
  const redis = new Redis(url, {
    // Simulated candles and waits must never reach a real replica.
    keyPrefix: demo ? 'marketglass-demo:' : 'marketglass:',
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    connectTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    disconnectTimeout: 0,
    retryStrategy: (tries) => Math.min(100 * tries, TIMEOUT_MS),
  });
  let isLost = false;
  redis.on('error', (error: Error) => {
    if (!isLost) log(`Redis is out of reach (${error.message}). Reads use local limits; execute tools are refused.`);
    isLost = true;
  });
  redis.on('ready', () => {
    if (isLost) log('Redis is back.');
    isLost = false;
  });
  // The error listener has reported a failure.
  await redis.connect().catch(() => {});
  return redis;
}
