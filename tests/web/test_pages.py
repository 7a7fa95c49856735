import re

import pytest
from websockets import InvalidStatus

from drivers.guest import text_of

HOSTILE = "<i x='\">&amp;"


async def test_the_browsers_language_is_spoken_until_the_guest_switches(rig):
    guest = rig.guest(**{"accept-language": "fr-CH, de-AT;q=0.9, en;q=0.8"})
    assert "Gegen Bots spielen" in (await guest.get("/")).text
    page = await guest.post("/language", language="en", next="/rules?step=3")
    assert page.url.query == b"step=3" and "3. Duel." in page.text
    assert '<html lang="en"' in (await guest.get("/")).text


async def test_the_key_is_only_in_a_cookie_that_scripts_and_other_sites_do_not_get(rig):
    ann, _bob, _cy = await rig.game()
    page = await ann.guest.get(rig.path)
    assert {"httponly", "samesite=lax"} <= set(page.headers["set-cookie"].lower().split("; "))
    [key] = ann.guest.http.cookies.values()
    assert key not in page.text + str(page.url) + str(ann.messages) + rig.site.log.read_text()
    assert 'name="name"' in (await rig.guest().get(rig.path)).text


@pytest.mark.parametrize("path", ["/", "/rules", "/screen", "/table/x", "/no", "/static/table.js"])
async def test_the_policy_allows_only_our_own_files(rig, path):
    page = await rig.guest().get(path)
    policy = dict(
        rule.split(" ", 1) for rule in page.headers["content-security-policy"].split("; ")
    )
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", f"'self' ws{rig.url[4:]} wss{rig.url[4:]}"}


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "null"])
async def test_another_site_can_neither_post_nor_open_the_link(rig, origin):
    ann = await rig.seat("Ann")
    with pytest.raises(InvalidStatus, match="403"):
        await ann.guest.open(rig.table, origin)
    page = await ann.guest.http.post(rig.path + "2", data={"name": "x"}, headers={"origin": origin})
    assert page.status_code == 403
    assert rig.table + "2" not in [table.name for table in await rig.connection.list_tables()]


@pytest.mark.parametrize(
    "next", ["//elsewhere.invalid", "/\\elsewhere.invalid", "http://x.invalid"]
)
async def test_no_form_leads_off_the_site(rig, next):
    answer = await rig.guest().http.post("/language", data={"next": next}, follow_redirects=False)
    assert answer.headers["location"] == "/"


@pytest.mark.parametrize(
    ("path", "body", "status", "sentence"),
    [
        ("/nowhere", None, 404, "There is no such page."),
        ("/static/%00", None, 404, "There is no such page."),
        ("/language", None, 405, "There is no such page."),
        ("/game/none", None, 404, "No finished game has that id"),
        ("/game/%ff%00/record", None, 404, "No finished game has that id"),
        ("/rules?step=1e999", None, 200, "Stones lie in the middle"),
        ("/table/t", b"name=%20", 409, "That name will not do."),
        ("/table/t", b"name=a%1Bb", 409, "U+001B"),
        ("/table/" + "t" * 500, b"name=a", 409, "That table name will not do."),
        ("/table/t", b"\xff\xfe=&&", 409, "That name will not do."),
        ("/table/t", b"name=" + b"a" * 20_000, 413, "more text than any form takes"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_request_gets_a_page_with_the_cause(rig, path, body, status, sentence):
    page = await rig.guest().http.request("POST" if body else "GET", path, content=body)
    assert page.status_code == status and sentence in text_of(page.text)


async def test_behind_a_proxy_the_link_is_the_public_one(rig):
    public = {"host": "elf.example", "origin": "https://elf.example", "x-forwarded-proto": "https"}
    page = await rig.guest(**public).get("/")
    assert "https://elf.example/" in text_of(page.text) and "Secure" in page.headers["set-cookie"]
    sat = await rig.guest(**public).http.post(rig.path, data={"name": "A"}, follow_redirects=False)
    assert sat.status_code == 303


async def test_a_taken_name_stays_in_its_field(rig):
    await rig.seat("Ann")
    page = await rig.guest().post(rig.path, name="ann")
    assert "is taken at this table" in page.text and 'name="name" value="ann"' in page.text


@pytest.mark.parametrize("table", ["Küche 2", "a/b?c#d", "..", "50%", HOSTILE])
async def test_any_table_name_makes_a_link_that_leads_there(rig, table):
    guest = rig.guest()
    invitation = await guest.get("/new", params={"table": table})
    await guest.post(str(invitation.url), name="Ann")
    assert table in [each.name for each in await rig.connection.list_tables()]
    assert "Ann" in (await guest.open(table)).text
    assert "<i x" not in invitation.text + (await guest.get("/")).text


@pytest.mark.own_site(password="tea kettle")
async def test_the_password_guards_every_table_and_game_and_is_asked_for_once(rig):
    await rig.make_table()
    await rig.friend("Bob")
    guesser, ann = rig.guest(), rig.guest()
    for path in ("/", rig.path, "/screen", f"/screen/{rig.table}", "/game/x", "/game/x/record"):
        page = await guesser.get(path)
        assert page.status_code == 401 and "Bob" not in page.text
    assert (await guesser.post(rig.path, name="Eve")).status_code == 401
    assert (await guesser.open(rig.table, screen="")).messages == [{"go": ""}]

    statuses = [(await guesser.post("/password", password=n)).status_code for n in range(40)]
    assert statuses[0] == 401 and statuses[-1] == 429
    [next] = re.findall(
        r'name="next" value="(.*?)">\s*<input type="hidden" name="cannot"',
        (await ann.get(rig.path)).text,
    )
    assert "Bob" in (await ann.post("/password", password="tea kettle ", next=next)).text
    rig.site.crash(rig.site.web)
    assert (await ann.get("/")).status_code == 200


async def test_one_guests_flood_stops_only_that_guest(rig):
    flooder = rig.guest()
    await flooder.get("/rules")
    statuses = [(await flooder.post(rig.path, name="")).status_code for _try in range(30)]
    assert statuses[0] == 409 and statuses[-1] == 429
    assert "Ann" in (await rig.seat("Ann")).text
