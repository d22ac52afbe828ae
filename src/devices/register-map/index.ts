export { OpenDevice } from './open-device.ts';
export type { PointSpec } from './schema.ts';
export { exportPoints } from './table/export.ts';
export { importPoints } from './table/upload.ts';
