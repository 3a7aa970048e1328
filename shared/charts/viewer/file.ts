// Starts a saved page, whose figure is in the file.
import { unpackFigure } from '../src/page/unpack.ts';
import { Page } from './page.ts';

const page = new Page();
const holder = document.getElementById('figure');
unpackFigure(holder?.textContent ?? '').then(
  (figure) => page.showFigure(figure),
  () => page.show('This file is damaged. Save the report again.'),
);
