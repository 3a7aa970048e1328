/** What one strategy run, and all of them together, may use. docs/blinkx-strategies.md lists them. */
export const LIMITS = {
  codeCharacters: 100_000,
  runSeconds: 8 * 3600,
  /** How long a strategy may compute without a pause. */
  busySeconds: 10,
  /** How long `finally` blocks may take once a run is told to stop. */
  graceSeconds: 5,
  startSeconds: 60,
  pythonMegabytes: 192,
  processMegabytes: 640,
  messageCharacters: 65_536,
  logLines: 200_000,
  logCharacters: 16_000_000,
  orders: 2000,
  instruments: 50,
  replayPrices: 1_000_000,
  runningAtOnce: 4,
  keptRuns: 50,
  /** How much of a log is stored, and stays in memory once later long logs need the room. */
  lastingLogCharacters: 2_000_000,
  wholeLongLogs: 2,
} as const;
