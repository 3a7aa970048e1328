import type { Chart } from '../chart.ts';
import type { Node } from '../check/tree.ts';
import type { Tape } from '../generate/program.ts';
import { itemsOf, type PureSeries } from '../generate/pure-series.ts';
import type { SeriesStore } from '../script.ts';

/** How many numbers a run may record for each bar. */
const MAX_RECORDED = 32;

interface SharedSeries {
  node: Node;
  /** Those of its inputs that differ between the runs. */
  varied: number[];
  /** The shared series of which it is a part. */
  outer: SharedSeries | undefined;
}

/**
 * Lets the runs of a sweep share their pure series. The first run to need one records its values as it works them out.
 * Later runs play them back, and so see exactly what they would have worked out themselves.
 */
export class Sharing {
  /** An outer series comes before its parts. */
  readonly series: SharedSeries[] = [];
  private readonly store: SeriesStore;
  private readonly chartNumbers = new Map<Chart, number>();
  private recorded = 0;

  constructor(pure: readonly PureSeries[], varied: readonly number[], store: SeriesStore) {
    this.store = store;
    this.choose(pure, varied, undefined);
  }

  /** A series is worth sharing only if it has fewer varied inputs than whatever it is a part of. */
  private choose(pure: readonly PureSeries[], allVaried: readonly number[], outer: SharedSeries | undefined): void {
    for (const { node, inputs, inner } of pure) {
      const varied = allVaried.filter((input) => inputs.has(input));
      const width = itemsOf(node.type).length;
      const isShared = varied.length < allVaried.length && this.recorded + width <= MAX_RECORDED;
      const series = { node, varied, outer };
      if (isShared) {
        this.series.push(series);
        this.recorded += width;
      }
      this.choose(inner, isShared ? varied : allVaried, isShared ? series : outer);
    }
  }

  /** The tapes for a run over a chart's first `bars`. Call `keep` if the run ends well. */
  tapesFor(chart: Chart, inputs: readonly unknown[], bars: number): { tapes: Map<Node, Tape>; keep(): void } {
    const chartNumber = this.chartNumbers.get(chart) ?? this.chartNumbers.size;
    this.chartNumbers.set(chart, chartNumber);
    const tapes = new Map<Node, Tape>();
    const recordings = new Map<string, Float64Array>();
    for (const [index, { node, varied, outer }] of this.series.entries()) {
      // The parts of a series that is played back never run.
      if (outer && !tapes.get(outer.node)?.isRecording) continue;
      const key = JSON.stringify([chartNumber, index, varied.map((input) => inputs[input])]);
      const length = bars * itemsOf(node.type).length;
      const kept = this.store.get(key);
      const isRecording = !kept || kept.length < length;
      const values = isRecording ? this.store.allocate(length) : kept;
      tapes.set(node, { values, isRecording });
      if (isRecording) recordings.set(key, values);
    }
    const keep = () => {
      for (const [key, values] of recordings) this.store.set(key, values);
    };
    return { tapes, keep };
  }
}
