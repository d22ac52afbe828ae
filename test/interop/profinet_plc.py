"""Usage: profinet_plc.py INTERFACE GSDML tour|plc. It prints what it sees, a line at a time."""
import queue
import struct
import sys
import time

from profinet_controller import CYCLE_MS, HOLD_FACTOR, Controller, dcp, rpc, wait_for

ALARMS = {1: "diagnosis", 3: "pull", 4: "plug", 10: "wrong module", 12: "diagnosis gone"}


def logic(inputs):
    """For DI_8, DO_8, AI_2 and AO_2, in slots 1 to 4."""
    bits = inputs.get(1, b"\0")[0]
    first, second = struct.unpack(">HH", inputs.get(3, bytes(4)))
    return {2: bytes([bits & 1 | ~bits & 2]), 4: struct.pack(">HH", first, (second + 1) % 0x10000)}


def say(*words):
    print(*words, flush=True)


def tour(controller):
    say("found", controller.identify()[dcp.DCPNameOfStationBlock].name_of_station.decode(), "at", controller.address)
    say("set address:", controller.set_address("198.51.100.2"))
    controller.identify()
    say("connected to", controller.address, "with blocks", *(f"{block:04X}" for block in controller.connect()))
    say("I&M0 of slot 3:", rpc.IM0Block(controller.read(3, 1, 0xAFF0)).OrderID.decode().strip())
    for subslot, index in ((1, 0xF000), (1, 0xF821), (1, 0xF840), (1, 0xF841), (0x8000, 0x8080), (0x8001, 0x802A)):
        controller.read(0, subslot, index)
    wait_for(lambda: controller.inputs.get(1) == b"\1")
    say("inputs:", controller.inputs[1].hex(), controller.inputs[3].hex())
    # DO0.7 tells the scenario that its faults may begin.
    controller.logic = lambda inputs: {**logic(inputs), 2: bytes([logic(inputs)[2][0] | 0x80])}
    for _ in range(8):
        alarm = controller.alarms.get(timeout=20)
        name = ALARMS[alarm.AlarmType]
        say("alarm:", name, "in slot", alarm.SlotNumber)
        if name == "plug":
            controller.end_parameters(alarm.AlarmSpecifier & 0x7FF)
        if name == "wrong module":
            controller.read(0, 1, 0xE002)
        if name == "diagnosis":
            controller.read(0, 1, 0xF80C)
    controller.sending = False
    wait_for(lambda: controller.aborted)
    say("aborted with", controller.aborted)


def plc(controller):
    """Connects again whenever the device goes silent, as a PLC does."""
    while True:
        try:
            controller.identify(patience=0.3)
            controller.connect(patience=3)
        except (queue.Empty, AssertionError):
            continue
        say("connected")
        while not controller.aborted and time.monotonic() - controller.heard_at < CYCLE_MS * HOLD_FACTOR / 1000:
            time.sleep(0.01)
        controller.sending = False
        say("lost:", controller.aborted)


interface, gsdml, mode = sys.argv[1:]
{"tour": tour, "plc": plc}[mode](Controller(interface, gsdml, logic, little_endian=mode == "tour"))
