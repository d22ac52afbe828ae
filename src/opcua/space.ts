import type { BaseNode, IAddressSpace, INamespace, UAVariable } from 'node-opcua-address-space';
import { standardUnits } from 'node-opcua-data-access';
import { type StatusCode, StatusCodes } from 'node-opcua-status-code';
import { DataType, Variant } from 'node-opcua-variant';
import type { NodeSpec } from './protocol.ts';

const NAMESPACE = 'urn:wago-sim:bench';
const NO_UNECE_CODE = -1;

interface Shown {
  readonly spec: NodeSpec;
  readonly node: BaseNode;
  /** The last value sent, and the last of them that was a number. */
  sent: number | undefined;
  usable: number;
}

function variantOf({ type, texts }: NodeSpec, value: number) {
  const dataType = DataType[type!];
  if (type === 'Boolean') return { dataType, value: value !== 0 };
  if (type === 'String') return { dataType, value: texts?.[value] ?? String(value) };
  return { dataType, value: type === 'Int32' ? Math.round(value) | 0 : value };
}

/** The bench's part of the address space. */
export class Space {
  private readonly namespace: INamespace;
  private shown: Shown[] = [];

  constructor(
    private readonly addressSpace: IAddressSpace,
    private readonly write: (id: string, value: number) => Promise<StatusCode>,
  ) {
    this.namespace = addressSpace.registerNamespace(NAMESPACE);
  }

  /** Nodes that are the same as before stay, so subscriptions outlive a change of scenario. */
  rebuild(specs: readonly NodeSpec[]): void {
    const wanted = new Set(specs.map((spec) => JSON.stringify(spec)));
    const kept = new Map<string, Shown>();
    const dropped = this.shown.filter((each) => {
      const { spec } = each;
      const stays = wanted.has(JSON.stringify(spec)) && (spec.parent === undefined || kept.has(spec.parent));
      if (stays) kept.set(spec.id, each);
      return !stays;
    });
    for (const { node } of dropped.reverse()) this.addressSpace.deleteNode(node);
    this.shown = specs.map((spec) => kept.get(spec.id) ?? this.show(spec));
  }

  update(values: Float64Array, time: Date): void {
    for (const [index, each] of this.shown.entries()) {
      const value = values[index]!;
      if (!each.spec.type || Object.is(value, each.sent)) continue;
      const stale = Number.isNaN(value);
      each.sent = value;
      if (!stale) each.usable = value;
      const status = stale ? StatusCodes.UncertainNoCommunicationLastUsableValue : StatusCodes.Good;
      (each.node as UAVariable).setValueFromSource(variantOf(each.spec, each.usable), status, time);
    }
  }

  private show(spec: NodeSpec): Shown {
    const shown = { spec, node: this.add(spec), sent: undefined, usable: 0 };
    if (spec.writable) this.takeWrites(shown);
    return shown;
  }

  private add(spec: NodeSpec): BaseNode {
    const { namespace } = this;
    const { id, parent, name, description, type, unit, writable } = spec;
    const owner = parent === undefined ? this.addressSpace.rootFolder.objects : namespace.findNode(`s=${parent}`)!;
    // As an object, a name with a colon is not taken for a namespace and a name.
    const browseName = { name, namespaceIndex: namespace.index };
    const common = { nodeId: `s=${id}`, browseName, displayName: name, ...(description && { description }) };
    if (!type) return namespace.addObject({ ...common, [parent === undefined ? 'organizedBy' : 'componentOf']: owner });

    const accessLevel = writable ? 'CurrentRead | CurrentWrite' : 'CurrentRead';
    const variable = namespace.addVariable({
      ...common,
      componentOf: owner,
      dataType: type,
      typeDefinition: unit && type !== 'Boolean' ? 'BaseAnalogType' : 'BaseDataVariableType',
      accessLevel,
      userAccessLevel: accessLevel,
      minimumSamplingInterval: 0,
    });
    if (unit) this.addUnit(variable, id, unit);
    return variable;
  }

  private addUnit(variable: UAVariable, id: string, unit: string): void {
    const standard = Object.values(standardUnits).find(({ displayName }) => displayName.text === unit);
    const own = () =>
      this.addressSpace.constructExtensionObject(this.addressSpace.findDataType('EUInformation')!, {
        unitId: NO_UNECE_CODE,
        displayName: { text: unit },
      });
    this.namespace
      .addVariable({
        nodeId: `s=${id}/EngineeringUnits`,
        browseName: { name: 'EngineeringUnits', namespaceIndex: 0 },
        propertyOf: variable,
        dataType: 'EUInformation',
        accessLevel: 'CurrentRead',
        userAccessLevel: 'CurrentRead',
      })
      .setValueFromSource({ dataType: DataType.ExtensionObject, value: standard ?? own() });
  }

  private takeWrites(shown: Shown): void {
    const { spec, node } = shown;
    const set = async (written: Variant) => {
      const value = Number(written.value);
      const status = await this.write(spec.id, value);
      if (status.isGood()) shown.usable = value;
      // The library keeps what was written, though it may have been refused, or taken back before a sample saw it.
      shown.sent = undefined;
      return status;
    };
    (node as UAVariable).bindVariable({ get: () => new Variant(variantOf(spec, shown.usable)), set }, true);
  }
}
