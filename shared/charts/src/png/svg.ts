import { redact } from '@marketglass/core/secrets';
import { COLORS } from '../palette.ts';

type Attributes = Record<string, string | number | undefined>;

/** A tenth of a pixel is finer than the eye, and keeps paths short. */
export const round = (pixels: number) => Math.round(pixels * 10) / 10;

/** Attributes are not escaped, so text from a user or a venue must go through `text` instead. */
export function element(name: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${typeof value === 'number' ? round(value) : value}"`,
  );
  return `<${name}${pairs.join('')}>${content}</${name}>`;
}

export function line(x1: number, y1: number, x2: number, y2: number, stroke: string): string {
  return element('line', { x1, y1, x2, y2, stroke, 'shape-rendering': 'crispEdges' });
}

/** In ems, for DejaVu Sans, erring on the wide side. */
function glyphWidth(glyph: string): number {
  if (/[ .,:;'|/ijlI]/.test(glyph)) return 0.33;
  if (/[-()[\]!ftr]/.test(glyph)) return 0.41;
  if (/[mwMW%@]/.test(glyph)) return 0.99;
  if (/[a-z\d_$]/.test(glyph)) return 0.635;
  return /[A-Z]/.test(glyph) ? 0.74 : /[ -ÿ−]/.test(glyph) ? 0.84 : 1.05;
}

const MAX_LABEL_LENGTH = 300;

/** A label as one line, without characters that XML forbids or that reorder text. Keys are redacted now, as a PNG cannot be. */
function glyphsOf(content: string): string[] {
  const plain = redact(content)
    .slice(0, MAX_LABEL_LENGTH)
    .replace(/[\p{C}\s]+/gu, ' ');
  return [...plain.trim()];
}

const widthOf = (glyphs: string[], size: number) => glyphs.reduce((sum, glyph) => sum + glyphWidth(glyph) * size, 0);

export const textWidth = (content: string, size: number) => widthOf(glyphsOf(content), size);

function cutToWidth(glyphs: string[], size: number, maxWidth: number): string {
  if (widthOf(glyphs, size) <= maxWidth) return glyphs.join('');
  let room = maxWidth - size;
  const kept = glyphs.filter((glyph) => {
    room -= glyphWidth(glyph) * size;
    return room >= 0;
  });
  return `${kept.join('').trimEnd()}…`;
}

const MAX_LINES = 3;

/** Breaks text between words. Whatever three lines cannot hold stays on the last, for `text` to cut. */
export function wrapped(content: string, size: number, maxWidth: number): string[] {
  const lines: string[] = [];
  // A key is hidden first, as one with a space in it could otherwise be split.
  for (const word of redact(content)
    .slice(0, MAX_LINES * MAX_LABEL_LENGTH)
    .split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && (lines.length === MAX_LINES || textWidth(longer, size) <= maxWidth))
      lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export const LABEL_SIZE = 13;

interface TextStyle {
  size?: number;
  color?: string;
  anchor?: 'start' | 'middle' | 'end';
  /** Longer text is cut, and ends in an ellipsis. */
  maxWidth?: number;
  /** Degrees clockwise. */
  turn?: number;
}

/** `y` is the middle of the line of text. */
export function text(x: number, y: number, content: string, style: TextStyle = {}): string {
  const { size = LABEL_SIZE, color = COLORS.muted, anchor, maxWidth = Number.POSITIVE_INFINITY, turn } = style;
  const escaped = cutToWidth(glyphsOf(content), size, maxWidth).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const transform = turn ? `rotate(${turn} ${round(x)} ${round(y)})` : undefined;
  return element(
    'text',
    { x, y: y + size * 0.36, 'font-size': size, fill: color, 'text-anchor': anchor, transform },
    escaped,
  );
}
