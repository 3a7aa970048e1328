import { type Figure, titleOf } from '@marketglass/charts/figure';
import { figureSvg } from '@marketglass/charts/figure-svg';
import { toPng } from '@marketglass/charts/png';
import { clip } from './table.ts';

const MAX_TITLE_LENGTH = 200;

export interface Attachment {
  figure: Figure;
  numbers: string;
}

export interface Picture {
  /** The result's `picture`, for a client that shows only structured content. */
  summary: { title: string; numbers: string };
  png: Uint8Array;
  /** The figure, packed for the interactive page. */
  page: string | undefined;
}

/** A picture that is yet to be drawn. It is far smaller than its figure. */
type Sketch = Omit<Picture, 'png'> & { svg: string };

export async function sketchOf({ figure, numbers }: Attachment, needsPage: boolean): Promise<Sketch> {
  return {
    summary: { title: clip(titleOf(figure), MAX_TITLE_LENGTH), numbers },
    svg: figureSvg(figure),
    page: needsPage ? await (await import('@marketglass/charts/page/pack')).packFigure(figure) : undefined,
  };
}

export async function drawPicture({ svg, ...rest }: Sketch, onThread: boolean): Promise<Picture> {
  return { ...rest, png: await toPng(svg, { onThread }) };
}
