"""Two machines on a LAN of their own: network namespaces joined by a cable."""

import secrets
import subprocess
from contextlib import ExitStack, contextmanager

import pytest


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True, capture_output=True)


class Machine:
    def __init__(self, address):
        self.namespace = f"elf-{secrets.token_hex(4)}"
        self.address = address

    def command(self, *command):
        return ["ip", "netns", "exec", self.namespace, *command]

    def set_link(self, state):
        ip("-n", self.namespace, "link", "set", "eth0", state)


@contextmanager
def two_machines():
    machines = one, other = Machine("192.168.77.1"), Machine("192.168.77.2")
    with ExitStack() as stack:
        try:
            for machine in machines:
                ip("netns", "add", machine.namespace)
                stack.callback(ip, "netns", "delete", machine.namespace)
            cable = ["type", "veth", "peer", "name", "eth0", "netns", other.namespace]
            ip("-n", one.namespace, "link", "add", "eth0", *cable)
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("network namespaces are not allowed here")
        for machine in machines:
            ip("-n", machine.namespace, "address", "add", f"{machine.address}/24", "dev", "eth0")
            ip("-n", machine.namespace, "link", "set", "lo", "up")
            machine.set_link("up")
        yield machines
