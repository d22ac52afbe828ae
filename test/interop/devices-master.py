"""A pymodbus master for devices.test.ts. It prints what it read as JSON."""
import json
import sys
import time

from pymodbus.client import ModbusSerialClient, ModbusTcpClient, ModbusUdpClient
from pymodbus.framer.rtu_framer import ModbusRtuFramer
from pymodbus.payload import BinaryPayloadBuilder, BinaryPayloadDecoder

CLIENTS = {
    "tcp": lambda port: ModbusTcpClient("127.0.0.1", port=int(port), timeout=20),
    "udp": lambda port: ModbusUdpClient("127.0.0.1", port=int(port), timeout=20),
    "rtu": lambda port: ModbusTcpClient("127.0.0.1", port=int(port), framer=ModbusRtuFramer, timeout=20),
    "serial": lambda device: ModbusSerialClient(port=device, baudrate=115200, timeout=20),
}
# The order of the bytes in a word, then of the words.
ORDERS = {"ABCD": (">", ">"), "CDAB": (">", "<"), "BADC": ("<", ">"), "DCBA": ("<", "<")}


def suffix(name):
    kind = name.rstrip("0123456789")
    return f"{name[len(kind):]}bit_{kind}"


def formats(client, points):
    """Reads each input, and writes what it found to the output 1000 addresses further on."""
    values = {}
    for point in json.loads(points):
        byteorder, wordorder = ORDERS[point["order"]]
        registers = client.read_holding_registers(point["address"], point["words"], slave=1).registers
        if point["format"] == "string":
            decoder = BinaryPayloadDecoder.fromRegisters(registers, byteorder=byteorder)
            text = b"".join(decoder.decode_16bit_uint().to_bytes(2, "big") for _ in registers)
            values[point["name"]] = text.rstrip(b"\0").decode()
            continue
        decoder = BinaryPayloadDecoder.fromRegisters(registers, byteorder=byteorder, wordorder=wordorder)
        values[point["name"]] = getattr(decoder, f"decode_{suffix(point['format'])}")()
        builder = BinaryPayloadBuilder(byteorder=byteorder, wordorder=wordorder)
        getattr(builder, f"add_{suffix(point['format'])}")(values[point["name"]])
        assert not client.write_registers(point["address"] + 1000, builder.to_registers(), slave=1).isError()
    return values


def names(client, units):
    replies = {unit: client.read_holding_registers(210, 1, slave=unit) for unit in json.loads(units)}
    return {unit: reply.exception_code if reply.isError() else f"{reply.registers[0]:04x}" for unit, reply in replies.items()}


def beckhoff(client):
    client.write_register(0x0809, 1234, slave=1)
    client.write_coil(2, True, slave=1)
    identification = client.read_holding_registers(0x1000, 7, slave=1).registers
    return {
        "name": b"".join(word.to_bytes(2, "little") for word in identification).rstrip(b"\0").decode(),
        "sizes": client.read_holding_registers(0x1010, 4, slave=1).registers,
        "input": client.read_input_registers(0, 2, slave=1).registers,
        "coils": client.read_coils(0, 3, slave=1).bits[:3],
    }


def pulses(client):
    """At each change of the cue, gives coils 16 and 17 together a pulse of a millisecond."""
    for cue in (True, False, True, False):
        while client.read_coils(0, 1, slave=1).bits[0] != cue:
            time.sleep(0.013)
        client.write_coils(16, [True, True], slave=1)
        time.sleep(0.001)
        client.write_coils(16, [False, False], slave=1)
    # The last check counts only if the master is still there after it.
    while not client.read_coils(0, 1, slave=1).bits[0]:
        time.sleep(0.013)


task, transport, where, *arguments = sys.argv[1:]
master = CLIENTS[transport](where)
assert master.connect()
print(json.dumps({"formats": formats, "names": names, "beckhoff": beckhoff, "pulses": pulses}[task](master, *arguments)))
master.close()
