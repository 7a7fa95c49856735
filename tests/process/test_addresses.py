import ifaddr

from elf_process.addresses import ALL_INTERFACES, parse_bind, reachable_at


def machine(monkeypatch, **adapters):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    return [str(address) for address in reachable_at(ALL_INTERFACES)]


def test_the_lan_address_comes_before_those_of_containers_and_tunnels(monkeypatch):
    found = machine(
        monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", eth0="169.254.3.4", wlan0="192.168.1.20"
    )
    assert found == ["192.168.1.20", "172.17.0.1", "169.254.3.4"]


def test_a_machine_with_no_network_is_reached_on_loopback(monkeypatch):
    assert machine(monkeypatch, lo="127.0.0.1") == ["127.0.0.1"]


def test_localhost_is_bound_as_an_address():
    assert [str(parse_bind(text)) for text in ("localhost", "[::1]")] == ["127.0.0.1", "::1"]
