import { connect } from '@marketglass/testing/connect';
import { testRateWindows } from './rate-window-cases.ts';

testRateWindows(async (server, setup) => [await connect(server, setup)]);
