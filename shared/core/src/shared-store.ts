/** The Redis commands through which replicas share state. Each rejects at once while Redis is out of reach. */
export interface SharedStore {
  get(key: string): Promise<string | null>;
  set(key: string, value: string, unit: 'PX', ms: number): Promise<unknown>;
  pttl(key: string): Promise<number>;
  eval(script: string, keyCount: number, ...keysThenArguments: (string | number)[]): Promise<unknown>;
}
