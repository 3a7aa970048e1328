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

export async function drawPicture({ figure, numbers }: Attachment, needsPage: boolean): Promise<Picture> {
  return {
    summary: { title: clip(titleOf(figure), MAX_TITLE_LENGTH), numbers },
    png: await toPng(figureSvg(figure)),
    page: needsPage ? await (await import('@marketglass/charts/page/pack')).packFigure(figure) : undefined,
  };
}
