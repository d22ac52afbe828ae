"""A COMLI master that does what test/fixtures/fieldbus/control.st does, until its line closes.

comli-master.py PORT, or the path of a serial device. It shares no code with the slave.
"""

import functools
import itertools
import operator
import sys

import serial

place = sys.argv[1]
line = serial.serial_for_url(f"socket://127.0.0.1:{place}" if place.isdigit() else place, timeout=0.3)
stamps = itertools.chain("0", itertools.cycle("12"))


def framed(header, data=b""):
    body = header.encode() + data + b"\x03"
    return b"\x02" + body + bytes([functools.reduce(operator.xor, body)])


def exchange(kind, address, quantity, data=b""):
    """Tries again with the same stamp until the right reply comes, and returns that reply's data."""
    stamp = next(stamps)
    extent = f"{address:04X}{quantity:02X}"
    while True:
        line.reset_input_buffer()
        line.write(framed(f"01{stamp}{kind}{extent}", data))
        if kind == "2":
            reply = line.read(13 + quantity)
            if reply == framed(f"00{stamp}0{extent}", reply[11:-2]):
                return reply[11:-2]
        elif line.read(8) == framed(f"00{stamp}1", b"\x06"):
            return None


def mirrored(data):
    return bytes(int(f"{byte:08b}"[::-1], 2) for byte in data)


try:
    while True:
        inputs = exchange("2", 0, 1)[0]
        words = mirrored(exchange("2", 0x4000, 4))
        following = (int.from_bytes(words[2:], "big") + 1) % 0x10000
        exchange("3", 4096, 1, b"1" if inputs & 1 else b"0")
        exchange("3", 4097, 1, b"0" if inputs & 2 else b"1")
        exchange("0", 0x4000 + 16 * 1024, 4, mirrored(words[:2] + following.to_bytes(2, "big")))
except serial.SerialException:
    pass
