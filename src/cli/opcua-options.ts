import { Option } from 'commander';
import { parsePort } from './options.ts';

export interface OpcUaFlags {
  opcuaPort?: number;
  opcuaInsecure?: boolean;
}

export const opcuaOption = {
  port: () =>
    new Option(
      '--opcua-port <number>',
      'serve every signal over OPC UA; 4840 is usual (env: WAGO_SIM_OPCUA_PORT)',
    ).argParser(parsePort),
  insecure: () => new Option('--opcua-insecure', 'also let OPC UA clients read without encryption or a login'),
};
