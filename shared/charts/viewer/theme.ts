import type { Shade } from '../src/model/heat.ts';
import { COLORS } from '../src/palette.ts';

export type Theme = 'light' | 'dark';
type Colors = typeof COLORS;

const DARK: Colors = {
  ink: '#e8eaee',
  muted: '#9aa3b2',
  axis: '#3a4150',
  grid: '#232833',
  paper: '#14171e',
  main: '#6b9bff',
  reference: '#7a8496',
  up: '#2bb896',
  down: '#f26469',
};

/** The present theme's. A canvas cannot read them from the style sheet. */
export const colors: Colors = { ...COLORS };

export const currentTheme = (): Theme => (document.documentElement.dataset.theme === 'dark' ? 'dark' : 'light');

export function applyTheme(theme: Theme): void {
  const root = document.documentElement;
  Object.assign(colors, theme === 'dark' ? DARK : COLORS);
  for (const [name, color] of Object.entries(colors)) root.style.setProperty(`--${name}`, color);
  root.dataset.theme = theme;
  root.style.colorScheme = theme;
}

/** A style for a heat map's cell. It follows the theme by itself. */
export const shadeStyle = ({ tone, strength }: Shade) =>
  `background: color-mix(in srgb, var(--${tone}) calc(${Math.round(100 * strength)}% * var(--shading)), transparent)`;

export const FONT = '11px system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
/** Of a digit in that font, erring on the wide side. */
export const CHARACTER_WIDTH = 7;
