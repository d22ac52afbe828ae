"""Reads and writes a node with pymodbus, and prints the results as JSON: wire-master.py udp|rtu-tcp|serial PLACE"""

import json
import sys

from pymodbus.client import ModbusSerialClient, ModbusTcpClient, ModbusUdpClient
from pymodbus.framer.rtu_framer import ModbusRtuFramer

kind, place = sys.argv[1:]
if kind == "udp":
    client = ModbusUdpClient("127.0.0.1", port=int(place), timeout=10)
elif kind == "rtu-tcp":
    client = ModbusTcpClient("127.0.0.1", port=int(place), framer=ModbusRtuFramer, timeout=10)
else:
    # Not strict: its timeout between bytes is for a real line, and a busy machine would exceed it.
    client = ModbusSerialClient(place, baudrate=19200, timeout=10, strict=False)
if not client.connect():
    sys.exit("cannot connect")


def bits(reply, count):
    return "".join(str(int(bit)) for bit in reply.bits[:count])


results = {
    "analog inputs": client.read_input_registers(0, 4, slave=1).registers,
    "digital inputs": bits(client.read_discrete_inputs(0, 16, slave=1), 16),
    "coils written": client.write_coils(0, [True, False, True], slave=1).count,
    "registers written": client.write_registers(0, [1, 0xFEDC], slave=1).count,
    "longest read": len(client.read_holding_registers(0, 125, slave=1).registers),
    "illegal address": client.read_holding_registers(0x100, 1, slave=1).exception_code,
}
print(json.dumps(results))
