// These ids have a module of their own, so that tools can use them in examples without loading the simulator.
export const DEMO_PROJECT = 23456789;
export const DEMO_BACKTEST = '26c7bb06b8487cff1c7b3c44652b30f1';
export const DEMO_VARIANT = '9d41e07a53b2c86f0a1e4d7b38c5f926';
export const DEMO_LARGE = 'f3a85c1d20e9476b8c0d5e12a7b94c63';
export const DEMO_RUNNING = '5be2907c4d1fa368e7c20b59d84a1f07';
export const DEMO_FIRST_DEPLOYMENT = 'L-2f60b8d1c7a94e35d08b61f4a9c3e752';
export const DEMO_SECOND_DEPLOYMENT = 'L-a83d5e10f62c497b1e7d40c9b5f8263a';
export const DEMO_DEPLOYMENT = 'L-7c19e4a0b53d82f6c4a1907e5d3b28f4';
export const DEMO_OPTIMIZATION = 'O-401d3d40b5a0e9f8c46c954a303f3ddd';
export const DEMO_ORGANIZATION = '8e5a2c7f19b04d63a7f0c3e85b1d9246';
export const DEMO_COMPILE = 'c0edc6b0a94d1f7e-5b2d87e3f4a10c69';

export const BACKTEST_EXAMPLE = { project_id: DEMO_PROJECT, backtest_id: DEMO_BACKTEST };
export const PROJECT_EXAMPLE = { project_id: DEMO_PROJECT };
