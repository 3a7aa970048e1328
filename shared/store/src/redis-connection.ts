import { isIP } from 'node:net';
import { MINUTE } from '@marketglass/core/time';
import { Cluster, Redis, type RedisOptions } from 'ioredis';

export type RedisConnection = Redis | Cluster;
type Warn = (message: string) => void;

const LONGEST_RETRY_MS = 2000;
/** The client mends these by itself. */
const ROUTINE_REFUSAL = /^(NOSCRIPT|ASK|TRYAGAIN|BUSYGROUP)/;

const retryDelay = (tries: number) => Math.min(100 * tries, LONGEST_RETRY_MS);

/** Node sends no server name unless it is given one, and a proxy or a hosted Redis picks its certificate by it. */
function tlsOf(url: string): Pick<RedisOptions, 'tls'> {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'rediss:') return {};
  const isAddress = isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
  return { tls: isAddress ? {} : { servername: hostname } };
}

/** Logs each kind of refusal once a minute, and asks for a new connection if this one leads to a replica. */
function refusalHandler(warn: Warn, isCluster: boolean) {
  const loggedAt = new Map<string, number>();
  let redialledAt = -Infinity;
  return ({ message }: Error): boolean => {
    const isReplica = message.includes('READONLY');
    const kind = isReplica ? 'READONLY' : (message.split(' ')[0] ?? '');
    if (ROUTINE_REFUSAL.test(kind) || (isCluster && kind === 'MOVED')) return false;
    if (performance.now() - (loggedAt.get(kind) ?? -Infinity) > MINUTE) {
      loggedAt.set(kind, performance.now());
      const remedy = isReplica ? 'Reconnecting, in case another node has become the primary. ' : '';
      warn(`Redis refused a command (${message}). ${remedy}Until it takes them, this process counts and keeps alone.`);
    }
    // A replica still serves reads, which dialling at every write would cut off.
    if (!isReplica || performance.now() - redialledAt < LONGEST_RETRY_MS) return false;
    redialledAt = performance.now();
    return true;
  };
}

function reportOutages(connection: RedisConnection, warn: Warn): void {
  let isLost = false;
  connection.on('error', (error: Error) => {
    if (!isLost) warn(`Redis is out of reach (${error.message}). Reads use local limits; execute tools are refused.`);
    isLost = true;
  });
  connection.on('ready', () => {
    if (isLost) warn('Redis is back.');
    isLost = false;
  });
}

async function connected<Connection extends RedisConnection>(connection: Connection, warn: Warn) {
  reportOutages(connection, warn);
  // The error listener has reported a failure.
  await connection.connect().catch(() => {});
  return connection;
}

/** A cluster behind one address, as hosted ones often are, needs only hash tags. */
async function hasOtherNodes(redis: Redis): Promise<boolean> {
  if (redis.status !== 'ready' || !(await redis.info('cluster').catch(() => '')).includes('cluster_enabled:1')) {
    return false;
  }
  const state = await redis.cluster('INFO').catch(() => '');
  return Number(/cluster_known_nodes:(\d+)/.exec(state)?.[1]) > 1;
}

/** Resolves once connected or refused, and from then on reconnects by itself. The URL may name any node of a cluster. */
export async function openRedis(url: string, options: RedisOptions, warn: Warn): Promise<RedisConnection> {
  const common = { ...tlsOf(url), retryStrategy: retryDelay, ...options, lazyConnect: true };
  const redis = await connected(new Redis(url, { ...common, reconnectOnError: refusalHandler(warn, false) }), warn);
  if (!(await hasOtherNodes(redis))) return redis;
  redis.disconnect();
  const { host, port, username, password } = redis.options;
  const { keyPrefix, enableOfflineQueue, ...ofNodes } = common;
  const cluster = new Cluster([{ host, port }], {
    keyPrefix,
    enableOfflineQueue,
    lazyConnect: true,
    clusterRetryStrategy: retryDelay,
    // The certificate is for the name, so the name must not be swapped for its address.
    dnsLookup: (name, done) => done(null, name),
    redisOptions: { ...ofNodes, username, password, reconnectOnError: refusalHandler(warn, true) },
  });
  return connected(cluster, warn);
}
