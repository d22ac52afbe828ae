import { EXCEPTION_CODES, FunctionCode, Outcome, outcomeWithCode } from '../../io/transaction.ts';

/** Set in the function code of a reply that carries an exception. */
export const EXCEPTION_FLAG = 0x80;

const FUNCTION_NAMES: Readonly<Record<number, string>> = {
  [FunctionCode.ReadCoils]: 'Read Coils',
  [FunctionCode.ReadDiscreteInputs]: 'Read Discrete Inputs',
  [FunctionCode.ReadHoldingRegisters]: 'Read Holding Registers',
  [FunctionCode.ReadInputRegisters]: 'Read Input Registers',
  [FunctionCode.WriteSingleCoil]: 'Write Single Coil',
  [FunctionCode.WriteSingleRegister]: 'Write Single Register',
  [FunctionCode.Diagnostics]: 'Diagnostics',
  [FunctionCode.GetCommEventCounter]: 'Get Comm Event Counter',
  [FunctionCode.WriteMultipleCoils]: 'Write Multiple Coils',
  [FunctionCode.WriteMultipleRegisters]: 'Write Multiple Registers',
  [FunctionCode.MaskWriteRegister]: 'Mask Write Register',
  [FunctionCode.ReadWriteMultipleRegisters]: 'Read/Write Multiple Registers',
};

export const functionName = (functionCode: number): string => FUNCTION_NAMES[functionCode] ?? 'Unknown Function';

const EXCEPTION_NAMES: Readonly<Record<number, string>> = {
  1: 'Illegal Function',
  2: 'Illegal Data Address',
  3: 'Illegal Data Value',
  4: 'Slave Device Failure',
  5: 'Acknowledge',
  6: 'Slave Device Busy',
  7: 'Negative Acknowledge',
  8: 'Memory Parity Error',
  10: 'Gateway Path Unavailable',
  11: 'Gateway Target Failed to Respond',
};

/** The Modbus exception that reports an outcome; 0 where there is none to report. */
export function exceptionCode(outcome: Outcome): number {
  switch (outcome) {
    case Outcome.Ok:
    case Outcome.Pending:
    case Outcome.BadProtocol:
      return 0;
    case Outcome.BadFunction:
      return 1;
    case Outcome.BadAddress:
      return 2;
    case Outcome.BadLength:
    case Outcome.BadData:
    case Outcome.TooManyRegisters:
    case Outcome.TooManyBits:
      return 3;
    default:
      return EXCEPTION_CODES.find((code) => outcomeWithCode(code) === outcome)!;
  }
}

export const exceptionName = (outcome: Outcome): string => EXCEPTION_NAMES[exceptionCode(outcome)]!;

/** As a master takes it: to that, a busy device and a silent unit have simply failed. */
export const outcomeOfException = (code: number): Outcome => outcomeWithCode(code <= 3 ? code : 4);
