import { UserError } from '../../src/core/errors.ts';
import { FunctionCode } from '../../src/io/transaction.ts';
import { nodeFrom, type RequestFields, TestNode } from '../support/modbus-node.ts';

/** A master that puts the same unit, or the same address of its own, into every request. */
export class Master extends TestNode {
  header: Pick<RequestFields, 'unit' | 'master' | 'origin'> = { unit: 1 };

  as(header: Master['header']): this {
    this.header = { ...this.header, ...header };
    return this;
  }

  override request(fields: RequestFields, words?: number) {
    return super.request({ ...this.header, ...fields }, words);
  }

  readInputs(address: number, count = 1) {
    return this.read(address, count, FunctionCode.ReadInputRegisters);
  }
}

export function mistakeIn(yaml: string): string {
  try {
    nodeFrom(yaml);
  } catch (error) {
    if (error instanceof UserError) return error.message.replace(/^node\.yaml:/, '');
    throw error;
  }
  return 'no mistake';
}

/** A register map whose points start on line 3. */
export const mapOf = (...points: string[]): string =>
  `device: register-map\npoints:\n${points.map((point) => `  - { ${point} }\n`).join('')}`;
