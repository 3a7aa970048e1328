/** A colour means one thing in every figure: blue is the strategy, grey its benchmark, green a gain and red a loss. */
export const COLORS = {
  ink: '#111827',
  muted: '#5b6472',
  axis: '#c4cad3',
  grid: '#eceef2',
  paper: '#ffffff',
  main: '#2563eb',
  reference: '#98a2b3',
  up: '#0d9373',
  down: '#dc3d43',
};

/** For series that are told apart by place. Green and red are kept for gains and losses. */
export const SERIES_COLORS = ['#3b74f0', '#e8830c', '#8b5cf6', '#0ea5c6', '#d0489f', '#a38a00', '#7c8798', '#a8623c'];

export const seriesColor = (place: number) => SERIES_COLORS[place % SERIES_COLORS.length] ?? COLORS.main;
