import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { submodulesOf } from '../../src/protocols/profinet/submodules.ts';
import { repeat, TestNode } from '../support/modbus-node.ts';
import { Project, refusalOf } from '../support/project.ts';

const MAP = ['map', './node.yaml', '--format', 'gsdml'];

async function described(yaml: string) {
  const { stdout } = await new Project({ 'node.yaml': yaml }).cli(MAP);
  expect(XMLValidator.validate(stdout)).toBe(true);
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    isArray: (name) => /^(ModuleItem|ModuleItemRef|DataItem)$/.test(name),
  });
  const { DeviceIdentity: identity, ApplicationProcess: process } = parser.parse(stdout).ISO15745Profile.ProfileBody;
  const texts = new Map<string, string>(process.ExternalTextList.PrimaryLanguage.Text.map(Object.values));
  for (const [, id] of stdout.matchAll(/TextId="(.*?)"/g)) expect(texts.has(id!)).toBe(true);
  return {
    identity,
    point: process.DeviceAccessPointList.DeviceAccessPointItem,
    modules: process.ModuleList.ModuleItem,
    texts,
  };
}

describe('map --format gsdml', () => {
  it("puts the node's modules in their slots, with the idents and data that the device has", async () => {
    const yaml = 'modules: [750-430, 750-602, 750-455, 750-430, 750-507]';
    const { point, modules, texts } = await described(yaml);
    const slots = point.UseableModules.ModuleItemRef.map(({ UsedInSlots }: { UsedInSlots: string }) => UsedInSlots);
    expect([point.PhysicalSlots, slots]).toEqual(['0..5', ['1 4', '3', '5']]);
    const idents = new Set(submodulesOf(new TestNode(yaml).door.device).map(({ moduleIdent }) => moduleIdent));
    expect(modules.map(({ ModuleIdentNumber }: { ModuleIdentNumber: string }) => Number(ModuleIdentNumber))).toEqual([
      ...idents,
    ]);
    const data = (index: number) => modules[index].VirtualSubmoduleList.VirtualSubmoduleItem.IOData;
    expect(data(0).Input.DataItem[0].BitDataItem).toHaveLength(8);
    expect(data(1).Input.DataItem).toHaveLength(4);
    const labels = [data(2).Input, data(2).Output].map(({ DataItem }) => texts.get(DataItem[0].BitDataItem[1].TextId));
    expect(labels).toEqual(['1.fault', 'Channel 1']);
  });

  it('keeps the idents that PLC projects have stored', () => {
    const modules = submodulesOf(new TestNode('modules: [750-430, 750-455]').door.device);
    expect(modules.map(({ moduleIdent }) => moduleIdent)).toEqual([997353198, 873419542]);
  });

  it("takes the identity from the node file, and keeps the user's text as text", async () => {
    const name = 'a"/><b> & Süd';
    const listen = 'listen: { profinet_vendor_id: 0x1234, profinet_device_id: 7 }';
    const { identity, point, texts } = await described(`name: '${name}'\n${listen}\nmodules: [DI_8]`);
    expect(identity).toMatchObject({ VendorID: '0x1234', DeviceID: '0x0007' });
    expect([texts.get(point.ModuleInfo.Name.TextId), point.DNS_CompatibleName]).toEqual([name, 'a-b-sud']);
  });

  it.each([
    [
      `modules: [${repeat('750-496', 85)}]`,
      'PROFINET cannot present this node: its inputs take 1448 bytes with their statuses, and a frame holds 1440',
    ],
    ['modules: [750-602]', 'PROFINET cannot present this node: it has no process data'],
    [
      'device: register-map\npoints: [{ name: volts, type: ai, table: input, address: 0, format: float32 }]',
      'PROFINET cannot present this node: it carries only single bits and 16-bit words, and volts is neither',
    ],
    [
      'modules: [DI_8]\nlisten: { profinet_station: Pump_1 }',
      '"Pump_1" cannot be a PROFINET station name; use lower-case letters, digits, hyphens and dots, as in pump-node',
    ],
  ])('refuses in one line, case %#', async (yaml, message) => {
    const project = new Project({ 'node.yaml': yaml });
    expect(await refusalOf(project, MAP)).toBe(`node.yaml:1: ${message}`);
    expect(await refusalOf(project, ['serve', '--node', './node.yaml', '--profinet', 'absent0'])).toBe(
      `node.yaml:1: ${message}`,
    );
  });
});
