"""Visits the packaging cell's OPC UA server with asyncua, and prints what it found as JSON.

Usage: opcua-client.py URL FOLDER
"""

import asyncio
import json
import logging
import sys
from pathlib import Path

from asyncua import Client, ua
from asyncua.crypto.cert_gen import setup_self_signed_certificate
from asyncua.crypto.security_policies import SecurityPolicyBasic256Sha256
from cryptography.x509.oid import ExtendedKeyUsageOID

logging.disable(logging.CRITICAL)
URL, FOLDER = sys.argv[1], Path(sys.argv[2])
KEY, CERTIFICATE = FOLDER / "key.pem", FOLDER / "certificate.der"
URI = "urn:wago-sim:test-client"
PATH = ["Enterprise", "Site", "Packaging", "BottlingLine1", "PackagingCell"]
CLEAR, RESET, START = 9, 1, 2
STOPPED, IDLE, EXECUTE = 2, 4, 6


async def client(password="simu", encrypted=True):
    made = Client(URL, timeout=30)
    made.application_uri = URI
    if encrypted:
        await made.set_security(SecurityPolicyBasic256Sha256, str(CERTIFICATE), str(KEY))
    if password:
        made.set_user("admin")
        made.set_password(password)
    return made


async def outcome(attempt):
    try:
        await attempt
    except ua.UaError as error:
        return type(error).__name__
    return "accepted"


async def log_in(made):
    async with made:
        await made.nodes.objects.get_children()


async def children(node):
    return {(await child.read_browse_name()).Name: child for child in await node.get_children()}


async def walk(node, names):
    """By name at every level, so that a broken hierarchy cannot pass."""
    for name in names:
        node = (await children(node))[name]
    return node


class Changes:
    def __init__(self):
        self.seen = []

    def datachange_notification(self, _node, value, _data):
        self.seen.append(value)

    async def until(self, test):
        while not (self.seen and test(self.seen[-1])):
            await asyncio.sleep(0.02)


async def subscribe(session, node):
    changes = Changes()
    await (await session.create_subscription(50, changes)).subscribe_data_change(node)
    return changes


async def visit(session, found):
    objects = session.nodes.objects
    unit = await walk(objects, PATH)
    members = await children(unit)
    variables = {name: node for name, node in members.items() if await node.read_node_class() == ua.NodeClass.Variable}
    found["levels"] = [list(await children(await walk(objects, PATH[:depth]))) for depth in range(1, len(PATH))]
    found["objects"] = [name for name in members if name not in variables]
    found["before"] = {name: await node.read_value() for name, node in variables.items()}
    units = [["Signals", "produced"], [*PATH, "OEE"]]
    found["units"] = [(await (await walk(objects, [*way, "EngineeringUnits"])).read_value()).DisplayName.Text for way in units]

    status = await walk(unit, ["PackTags", "Status", "StateCurrent"])
    writes = set()
    for node in [*variables.values(), status, await walk(objects, ["Signals", "guard_open"])]:
        writes.add(await outcome(node.write_value(ua.DataValue((await node.read_data_value()).Value))))
    found["writes"] = sorted(writes)

    states, counts = await subscribe(session, status), await subscribe(session, members["GoodCount"])
    tags = await children(await walk(unit, ["PackTags", "Command"]))
    send = lambda number: tags["CntrlCmd"].write_value(ua.DataValue(ua.Variant(number, ua.VariantType.Int32)))
    found["impossible command"] = await outcome(send(100_000))
    for command, state in [(CLEAR, STOPPED), (RESET, IDLE), (START, EXECUTE)]:
        await send(command)
        await tags["CmdChangeRequest"].write_value(ua.DataValue(ua.Variant(True)))
        await states.until(lambda value: value == state)
    await counts.until(lambda count: count >= 2)
    found["states"], found["counts"] = states.seen, counts.seen
    found["after"] = {name: await node.read_value() for name, node in variables.items()}


async def main():
    await setup_self_signed_certificate(KEY, CERTIFICATE, URI, "localhost", [ExtendedKeyUsageOID.CLIENT_AUTH], {})
    endpoints = await Client(URL, timeout=30).connect_and_get_server_endpoints()
    with_certificate = await client(password=None)
    await with_certificate.load_client_certificate(str(CERTIFICATE))
    await with_certificate.load_private_key(str(KEY))
    found = {
        "endpoints": sorted({f"{each.EndpointUrl} {each.SecurityMode.name}" for each in endpoints}),
        "anonymous": await outcome(log_in(await client(password=None))),
        "wrong password": await outcome(log_in(await client(password="wrong"))),
        "unencrypted": await outcome(log_in(await client(encrypted=False))),
        "certificate for a password": await outcome(log_in(with_certificate)),
    }
    async with await client() as session:
        found["mode"] = session.security_policy.Mode.name
        await visit(session, found)
    print(json.dumps(found))


asyncio.run(asyncio.wait_for(main(), 50))
