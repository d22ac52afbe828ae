export { type ModuleMapping, modbusMapping } from './mapping.ts';
export { type NodeDefinition, nodeSchema, PROFILES, readNode } from './node.ts';
export type { Pair } from './pairs.ts';
export type { AddressArea, CatalogueListing, DeviceProfile, ModuleListing } from './profile.ts';
