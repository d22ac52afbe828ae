"""A PROFINET IO controller. Scapy builds and reads its messages, and a GSDML file tells it the modules."""
import queue
import socket
import struct
import threading
import time
import uuid
import xml.etree.ElementTree as ElementTree

from scapy.contrib import pnio_dcp as dcp
from scapy.contrib import pnio_rpc as rpc
from scapy.contrib.pnio import ProfinetIO
from scapy.layers.dcerpc import DceRpc4
from scapy.layers.l2 import Ether

PROFINET, RPC_PORT, GOOD = 0x8892, 34964, 0x80
CYCLE_MS = 32
# A second, so that a busy machine does not trip it.
HOLD_FACTOR = 32
INPUT_ID, ALARM_ID, ALARM_REFERENCE = 0x8001, 0xFE01, 7
DEVICE_INTERFACE = uuid.UUID("dea00001-6c97-11d1-8271-00a02442df7d")
RUNNING = 0x35


def read_gsdml(path):
    """The station's name and IDs, and (slot, subslot, module ident, ident, input bytes, output bytes) of each submodule."""
    root = ElementTree.parse(path).getroot()
    point, identity = root.find(".//{*}DeviceAccessPointItem"), root.find(".//{*}DeviceIdentity")

    def submodules(module, slot):
        for item in module.iterfind(".//*[@SubmoduleIdentNumber]"):
            idents = int(module.get("ModuleIdentNumber"), 16), int(item.get("SubmoduleIdentNumber"), 16)
            sizes = (
                sum(2 if data.get("DataType").endswith("16") else 1 for data in item.iterfind(f".//{{*}}{side}/*"))
                for side in ("Input", "Output")
            )
            yield (slot, int(item.get("SubslotNumber", 1)), *idents, *sizes)

    found = list(submodules(point, 0))
    for reference in point.iterfind(".//{*}ModuleItemRef"):
        module = root.find(f".//{{*}}ModuleItem[@ID='{reference.get('ModuleItemTarget')}']")
        for slot in reference.get("UsedInSlots").split():
            found += submodules(module, int(slot))
    return point.get("DNS_CompatibleName"), identity.get("DeviceID")[2:] + identity.get("VendorID")[2:], sorted(found)


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain at line {condition.__code__.co_firstlineno}")
        time.sleep(0.005)


class Controller:
    def __init__(self, interface, gsdml, logic, little_endian):
        self.station, self.ids, self.submodules = read_gsdml(gsdml)
        self.logic, self.endian = logic, int(little_endian)
        self.raw = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0)
        self.raw.bind((interface, PROFINET))
        self.mac = self.raw.getsockname()[4].hex(":")
        self.udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.udp.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, interface.encode())
        self.udp.bind(("", RPC_PORT))
        self.dcp_replies, self.replies, self.calls, self.alarms = (queue.Queue() for _ in range(4))
        self.activity, self.sequence = uuid.uuid4(), 0
        self.device_mac, self.address = None, None
        self.sending, self.aborted = False, None
        self.inputs, self.good, self.heard_at, self.offsets = {}, {}, 0, {}
        for work in (self.receive_frames, self.receive_datagrams, self.send_outputs):
            threading.Thread(target=work, daemon=True).start()

    def dcp_request(self, destination, frame_id, patience, **fields):
        request = dcp.ProfinetDCP(service_type=0, **fields)
        frame = bytes(Ether(dst=destination, src=self.mac) / ProfinetIO(frameID=frame_id) / request)
        self.raw.send(frame.ljust(60, b"\0"))
        return Ether(self.dcp_replies.get(timeout=patience))

    def identify(self, patience=10):
        size = len(self.station)
        lengths = {"dcp_block_length": size, "dcp_data_length": 4 + size + size % 2}
        reply = self.dcp_request(
            "01:0e:cf:00:00:00", 0xFEFE, patience, service_id=5, option=2, sub_option=2, name_of_station=self.station, **lengths
        )
        self.device_mac, self.address = reply.src, reply[dcp.DCPIPBlock].ip
        return reply

    def set_address(self, address):
        settings = {"ip": address, "netmask": "255.255.255.0", "gateway": "0.0.0.0", "block_qualifier": 0}
        reply = self.dcp_request(
            self.device_mac, 0xFEFD, 10, service_id=4, option=1, sub_option=2, dcp_block_length=14, dcp_data_length=18, **settings
        )
        return reply[dcp.DCPControlBlock].block_error

    def call(self, operation, blocks, patience=10):
        """Sends the request in fragments of 256 bytes."""
        self.sequence += 1
        header = {
            "endian": self.endian, "object": uuid.UUID(f"dea00000-6c97-11d1-8271-0001{self.ids}"),
            "if_id": DEVICE_INTERFACE, "act_id": self.activity, "seqnum": self.sequence, "opnum": operation,
        }
        body = bytes(DceRpc4(**header) / rpc.PNIOServiceReqPDU(args_max=4096, blocks=blocks))[80:]
        pieces = [body[at : at + 256] for at in range(0, len(body), 256)]
        for number, piece in enumerate(pieces):
            flags = 0x20 if len(pieces) == 1 else 0x26 if number == len(pieces) - 1 else 0x24
            fragment = bytes(DceRpc4(**header, flags1=flags, fragnum=number, len=len(piece))) + piece
            self.udp.sendto(fragment, (self.address, RPC_PORT))
        while (reply := self.replies.get(timeout=patience)).seqnum != self.sequence:
            pass
        response = reply[rpc.PNIOServiceResPDU]
        assert response.status == 0, f"operation {operation} was refused with {response.status:08X}"
        return response.blocks

    def iocr(self, direction):
        """Direction 1 is the input frame, and 2 the output frame. A submodule without data counts as an input."""
        data, statuses, offset = [], [], 0
        for slot, subslot, _, _, *sizes in self.submodules:
            present = (sizes[0] > 0 or sizes[1] == 0, sizes[1] > 0)
            if present[direction - 1]:
                data.append(rpc.IOCRAPIObject(SlotNumber=slot, SubslotNumber=subslot, FrameOffset=offset))
                self.offsets[direction, slot] = offset, sizes[direction - 1]
                offset += sizes[direction - 1] + 1
            if present[2 - direction]:
                statuses.append(rpc.IOCRAPIObject(SlotNumber=slot, SubslotNumber=subslot, FrameOffset=offset))
                offset += 1
        self.output_length = max(40, offset)
        return rpc.IOCRBlockReq(
            IOCRType=direction, IOCRReference=direction, IOCRProperties_RTClass=2, DataLength=max(40, offset),
            FrameID=INPUT_ID if direction == 1 else 0xFFFF, ReductionRatio=CYCLE_MS, WatchdogFactor=HOLD_FACTOR,
            DataHoldFactor=HOLD_FACTOR, IOCRMulticastMACAdd="00:00:00:00:00:00",
            APIs=[rpc.IOCRAPI(IODataObjects=data, IOCSs=statuses)],
        )

    def expected(self, slot):
        listed = []
        for _, subslot, module_ident, ident, *sizes in (each for each in self.submodules if each[0] == slot):
            sides = [side for side in (1, 2) if sizes[side - 1]]
            descriptions = [
                rpc.ExpectedSubmoduleDataDescription(DataDescription=side, SubmoduleDataLength=sizes[side - 1], LengthIOCS=1, LengthIOPS=1)
                for side in sides or [1]
            ]
            listed.append(rpc.ExpectedSubmodule(
                SubslotNumber=subslot, SubmoduleIdentNumber=ident, SubmoduleProperties_Type=sum(sides), DataDescription=descriptions
            ))
        module = rpc.ExpectedSubmoduleAPI(SlotNumber=slot, ModuleIdentNumber=module_ident, Submodules=listed)
        return rpc.ExpectedSubmoduleBlockReq(APIs=[module])

    def connect(self, patience=10):
        self.relation, self.aborted, self.alarm_sequence = uuid.uuid4(), None, 0xFFFE
        self.inputs, self.good = {}, {}
        relation = rpc.ARBlockReq(
            ARUUID=self.relation, SessionKey=1, CMInitiatorMacAdd=self.mac, CMInitiatorStationName="scapy",
            CMInitiatorObjectUUID=uuid.UUID("dea00000-6c97-11d1-8271-000100010001"),
        )
        modules = [self.expected(slot) for slot in sorted({each[0] for each in self.submodules})]
        alarms = rpc.AlarmCRBlockReq(LocalAlarmReference=ALARM_REFERENCE, RTATimeoutFactor=10)
        blocks = self.call(0, [relation, self.iocr(1), self.iocr(2), *modules, alarms], patience)
        self.output_id = next(each.FrameID for each in blocks if each.block_type == 0x8102 and each.IOCRType == 2)
        self.device_reference = next(each.LocalAlarmReference for each in blocks if each.block_type == 0x8103)
        self.sending = True
        # PDInterfaceAdjust and an empty PDPortDataCheck, in one request.
        records = ((0x8000, 0x8071, "025000080100000000000001"), (0x8001, 0x802B, "020000080100000000008001"))
        writes = [
            rpc.IODWriteReq(ARUUID=self.relation, subslotNumber=subslot, index=index) / bytes.fromhex(data)
            for subslot, index, data in records
        ]
        self.call(3, [rpc.IODWriteMultipleReq(ARUUID=self.relation, index=0xE040, blocks=writes)], patience)
        self.end_parameters(patience=patience)
        self.heard_at = time.monotonic()
        return [each.block_type for each in blocks]

    def end_parameters(self, alarm=None, patience=10):
        """Then answers the device's ApplicationReady."""
        control = {"ARUUID": self.relation, "SessionKey": 1, "AlarmSequenceNumber": alarm or 0}
        kind = 0x0110 if alarm is None else 0x0111
        self.call(4, [rpc.IODControlReq(block_type=kind, ControlCommand_PrmEnd=1, **control)], patience)
        while (ready := (request := self.calls.get(timeout=patience))[rpc.PNIOServiceReqPDU].blocks[0]).ARUUID != self.relation:
            pass
        assert (ready.block_type, ready.ControlCommand_ApplicationReady, ready.AlarmSequenceNumber) == (kind + 2, 1, alarm or 0)
        header = {name: getattr(request, name) for name in ("endian", "object", "if_id", "act_id", "seqnum", "opnum")}
        done = rpc.PNIOServiceResPDU(blocks=[rpc.IODControlRes(block_type=ready.block_type + 0x8000, **control)])
        self.udp.sendto(bytes(DceRpc4(ptype=2, **header) / done), (self.address, RPC_PORT))

    def read(self, slot, subslot, index):
        request = rpc.IODReadReq(ARUUID=self.relation, slotNumber=slot, subslotNumber=subslot, index=index, recordDataLength=4000)
        return b"".join(bytes(block) for block in self.call(2, [request]))[64:]

    def release(self):
        self.call(1, [rpc.IODControlReq(ARUUID=self.relation, SessionKey=1, ControlCommand_Release=1)])
        self.sending = False

    def send_frame(self, frame_id, payload):
        header = bytes.fromhex((self.device_mac + self.mac).replace(":", "")) + struct.pack(">4H", 0x8100, 0xC000, PROFINET, frame_id)
        self.raw.send((header + payload).ljust(60, b"\0"))

    def send_outputs(self):
        start, cycle = time.monotonic(), 0
        while True:
            cycle += 1
            time.sleep(max(0, start + cycle * CYCLE_MS / 1000 - time.monotonic()))
            if not self.sending:
                continue
            data = bytearray([GOOD] * self.output_length)
            for slot, value in self.logic(self.inputs).items():
                offset, size = self.offsets[2, slot]
                data[offset : offset + size] = value
            self.send_frame(self.output_id, data + struct.pack(">HBB", cycle * CYCLE_MS * 32 % 0x10000, RUNNING, 0))

    def receive_datagrams(self):
        while True:
            packet = DceRpc4(self.udp.recv(2048))
            if packet.ptype in (0, 2):
                (self.calls if packet.ptype == 0 else self.replies).put(packet)

    def receive_frames(self):
        while True:
            frame = self.raw.recv(2048)
            frame_id, payload = int.from_bytes(frame[14:16], "big"), frame[16:]
            if frame_id in (0xFEFD, 0xFEFF):
                self.dcp_replies.put(frame)
            elif frame_id == ALARM_ID:
                self.receive_alarm(payload)
            elif frame_id == INPUT_ID and payload[-1] == 0:
                self.heard_at = time.monotonic()
                for (direction, slot), (offset, size) in list(self.offsets.items()):
                    if direction == 1:
                        self.good[slot] = payload[offset + size] == GOOD
                        self.inputs[slot] = payload[offset : offset + size] if self.good[slot] else bytes(size)

    def receive_alarm(self, payload):
        kind, _, sent, _, length = struct.unpack(">BBHHH", payload[4:12])
        content = payload[12 : 12 + length]
        if kind == 0x14:
            self.aborted, self.sending = content.hex().upper(), False
        if kind != 0x11:
            return
        alarm = rpc.AlarmNotification_Low(content)
        references = struct.pack(">HH", self.device_reference, ALARM_REFERENCE)
        self.send_frame(ALARM_ID, references + struct.pack(">BBHHH", 0x13, 1, self.alarm_sequence, sent, 0))
        self.alarm_sequence = 0xFFFF if self.alarm_sequence == 0xFFFE else (self.alarm_sequence + 1) % 0x8000
        fields = alarm.AlarmType, 0, alarm.SlotNumber, alarm.SubslotNumber, alarm.AlarmSpecifier, 0
        ack = struct.pack(">HHBBHIHHHI", 0x8002, 18, 1, 0, *fields)
        self.send_frame(ALARM_ID, references + struct.pack(">BBHHH", 0x11, 0x11, self.alarm_sequence, sent, len(ack)) + ack)
        self.alarms.put(alarm)
