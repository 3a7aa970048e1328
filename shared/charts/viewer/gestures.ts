/** What a reader can do to the time axis. Places and distances are shares of the plot's width. */
export interface Controls {
  /** Above 1 shows more. Gives false if the view was already at its limit. */
  zoom(factor: number, around?: number): boolean;
  pan(distance: number): void;
  reset(): void;
  /** Moves the cursor by a number of steps. */
  step(steps: number): void;
  point(event: PointerEvent | undefined): void;
  shareAt(clientX: number): number;
  toggleLog(): void;
}

export const ZOOM_STEP = 1.6;
const PAN_STEP = 0.2;
const ZOOM_A_WHEEL_PIXEL = 0.002;
export const KEY_HELP =
  'Left and right arrows read values, with Shift they pan, + and − zoom, 0 shows all, L switches the log scale';

function onKeys(area: HTMLElement, controls: Controls): void {
  const sideways = (direction: number) => (event: KeyboardEvent) =>
    event.shiftKey ? controls.pan(direction * PAN_STEP) : controls.step(direction);
  const zoomIn = () => controls.zoom(1 / ZOOM_STEP);
  const actions: Record<string, (event: KeyboardEvent) => unknown> = {
    arrowleft: sideways(-1),
    arrowright: sideways(1),
    '+': zoomIn,
    '=': zoomIn,
    '-': () => controls.zoom(ZOOM_STEP),
    '0': controls.reset,
    l: controls.toggleLog,
  };
  area.addEventListener('keydown', (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

function onWheel(area: HTMLElement, controls: Controls): void {
  const handle = (event: WheelEvent) => {
    // In a conversation the wheel scrolls past the chart, until the reader takes it up.
    if (window.parent !== window && !event.ctrlKey && document.activeElement !== area) return;
    const { deltaX, deltaY, clientX } = event;
    const isSideways = Math.abs(deltaX) > Math.abs(deltaY);
    if (isSideways) controls.pan(controls.shareAt(deltaX) - controls.shareAt(0));
    // A chart that shows everything lets the page scroll on.
    if (isSideways || controls.zoom(Math.exp(deltaY * ZOOM_A_WHEEL_PIXEL), controls.shareAt(clientX)))
      event.preventDefault();
  };
  area.addEventListener('wheel', handle, { passive: false });
}

/** One pointer that is down pans, and two pinch. */
function onPointers(area: HTMLElement, controls: Controls): void {
  const held = new Map<number, number>();
  area.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    held.set(event.pointerId, controls.shareAt(event.clientX));
    area.setPointerCapture(event.pointerId);
    controls.point(event);
  });
  area.addEventListener('pointermove', (event) => {
    const before = held.get(event.pointerId);
    if (before !== undefined) {
      const now = controls.shareAt(event.clientX);
      const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
      if (other === undefined) controls.pan(before - now);
      else if (now !== other && before !== other) controls.zoom(Math.abs((before - other) / (now - other)), other);
      held.set(event.pointerId, now);
    }
    controls.point(event);
  });
  area.addEventListener('lostpointercapture', ({ pointerId }) => held.delete(pointerId));
  // A finger's reading stays after it lifts.
  area.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'mouse' && controls.point(undefined));
  area.addEventListener('dblclick', controls.reset);
}

export function listen(area: HTMLElement, controls: Controls): void {
  onKeys(area, controls);
  onWheel(area, controls);
  onPointers(area, controls);
}
