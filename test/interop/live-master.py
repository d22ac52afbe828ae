"""A pymodbus master at HOST:PORT. Each line of input is a JSON list, a method and its arguments; each reply is a line."""

import json
import sys

from pymodbus.client import ModbusTcpClient

client = ModbusTcpClient(sys.argv[1], port=int(sys.argv[2]), timeout=10)
if not client.connect():
    sys.exit("cannot connect")
for line in sys.stdin:
    method, *arguments = json.loads(line)
    reply = getattr(client, method)(*arguments)
    if reply.isError():
        answer = str(reply)
    elif method.startswith("write"):
        answer = "done"
    elif method.endswith("registers"):
        answer = reply.registers
    else:
        answer = [int(bit) for bit in reply.bits[: arguments[1]]]
    print(json.dumps(answer), flush=True)
