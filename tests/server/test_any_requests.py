"""A state machine sends valid and invalid requests of every kind, over a real socket."""

import asyncio
import tempfile
from pathlib import Path

import grpc
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from elf import v1 as pb
from elf_rules import Refusal, legal
from elf_rules.actions import move_message
from elf_rules.redact.tables import table_view
from elf_server.transport.handlers import SERVICE
from tests.server.rig import Rig, eventually

numbers = st.integers(-2, 12) | st.integers(-(2**31), 2**31 - 1)
texts = st.text(max_size=40)
names = st.sampled_from(["ann", "ben", "BEN", "dua", "eva", ""]) | texts
tables = st.sampled_from(["t", "u", "new", ""]) | texts
request_ids = st.sampled_from(["", "short", "0123456789abcdef"])
who = st.integers(0, 20)
cards = st.fixed_dictionaries({"rank": numbers, "suit": numbers})
moves = st.one_of(
    st.sampled_from([{}, {"pass_turn": {}}, {"challenge": {}}]),
    st.lists(numbers, max_size=4).map(lambda stones: {"predict": {"stones": stones}}),
    st.lists(numbers, max_size=12).map(lambda seats: {"deal": {"seats": seats}}),
    numbers.map(lambda seat: {"challenge": {"from_seat": seat}}),
    numbers.map(lambda seat: {"award": {"seat": seat}}),
    st.fixed_dictionaries({"play": st.fixed_dictionaries({"card": cards, "side": numbers})}),
)
house_rules = st.dictionaries(
    st.sampled_from([name for name in pb.Settings.DESCRIPTOR.fields_by_name if "_" not in name]),
    numbers,
    max_size=2,
)
terms = st.one_of(
    st.sampled_from([{}, {"stay_out": {}}, {"award_to": {}}, {"take_side": {"side": 1}}]),
    numbers.map(lambda seat: {"award_to": {"seat": seat}}),
    st.fixed_dictionaries({"deal_to": st.fixed_dictionaries({"seat": numbers, "cards": numbers})}),
)
RUNNER = asyncio.Runner()


class AnyRequests(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.folder = tempfile.TemporaryDirectory()
        self.rig = Rig(Path(self.folder.name))
        RUNNER.run(self.rig.start(max_tables=4))
        playing = RUNNER.run(self.rig.game(watch=False, round_limit=2))
        waiting = RUNNER.run(self.rig.table(2, "u", watch=False))
        self.tokens = [member.token for member in playing + waiting] + ["", "nonsense"]

    def teardown(self):
        if hasattr(self, "rig"):
            RUNNER.run(self.rig.stop())
            self.folder.cleanup()

    def token(self, who):
        return self.tokens[who % len(self.tokens)]

    def all_views(self):
        """Read from inside, because opening a stream would itself change them."""
        views = {}
        for table in self.rig.registry.open.values():
            state = table.state
            views[state.game_id] = state.views.encode(state, None, None), len(state.events)
            for member in state.members.values():
                encoded = state.views.encode(state, member.seat, None)
                assert pb.WatchResponse.FromString(encoded).view == table_view(state, member.seat)
                views[member.id] = encoded, state.events.page(0, member.id)
        return views

    def send(self, make_call, may_change=False):
        async def run():
            before = self.all_views()
            try:
                return await make_call()
            except grpc.aio.AioRpcError as error:
                assert error.code() not in (grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL)
                assert may_change or self.all_views() == before
            finally:
                await eventually(lambda: self.rig.metrics.streams == 0)

        response = RUNNER.run(run())
        if token := getattr(response, "token", None):
            self.tokens.append(token)

    def call(self, method, **fields):
        self.send(lambda: self.rig.call(method, **fields))

    @rule(table=tables, house_rules=house_rules)
    def create(self, table, house_rules):
        self.call("CreateTable", table=table, settings=house_rules)

    @rule(table=tables, name=names, flags=st.tuples(*[st.booleans()] * 4), request=request_ids)
    def join(self, table, name, flags, request):
        flags = dict(zip(("ready", "spectator", "bot", "claim"), flags, strict=True))
        self.call("JoinTable", table=table, name=name, request_id=request, **flags)

    @rule(method=st.sampled_from(["SetReady", "Rematch"]), who=who, ready=st.booleans())
    def get_ready(self, method, who, ready):
        self.call(method, token=self.token(who), ready=ready)

    @rule(who=who)
    def follow_to_the_rematch(self, who):
        self.call("Rematch", token=self.token(who), spectator=True)

    @rule(who=who, house_rules=house_rules)
    def change_settings(self, who, house_rules):
        self.call("ChangeSettings", token=self.token(who), settings=house_rules)

    @rule(
        who=who, round=st.integers(0, 2), to=st.none() | numbers, give=terms, ask=st.none() | terms
    )
    def make_offer(self, who, round, to, give, ask):
        self.call("MakeOffer", token=self.token(who), round=round, to_seat=to, give=give, ask=ask)

    @rule(who=who, offer=numbers, accept=st.booleans())
    def answer_offer(self, who, offer, accept):
        self.call("AnswerOffer", token=self.token(who), offer_id=offer, accept=accept)

    @rule(method=st.sampled_from(["Hurry", "LeaveTable", "AskForSeat"]), who=who)
    def hurry_or_leave(self, method, who):
        self.call(method, token=self.token(who))

    @rule(who=who, name=names, motion=numbers, yes=st.booleans())
    def vote(self, who, name, motion, yes):
        self.call("Vote", token=self.token(who), name=name, motion=motion, yes=yes)

    @rule(who=who, prompt=numbers, move=moves)
    def act_at_random(self, who, prompt, move):
        self.call("Act", token=self.token(who), prompt_id=prompt, move=move)

    @rule(wrong=moves, steps=st.integers(1, 8))
    def play_on_after_a_wrong_answer(self, wrong, steps):
        for _ in range(steps):
            for table in list(self.rig.registry.open.values()):
                game = table.state.game
                for seat in legal.waiting_for(game)[:1] if game else ():
                    token = self.rig.registry.token(table, table.state.players[seat])
                    prompt = legal.prompt_id(game, seat)
                    for move in (wrong, move_message(legal.default_action(game, seat))):
                        self.call("Act", token=token, prompt_id=prompt, move=move)

    @rule(who=who, text=texts, to=st.lists(names, max_size=2), request=request_ids)
    def say(self, who, text, to, request):
        self.call("Say", token=self.token(who), text=text, to=to, request_id=request)

    @rule(method=st.sampled_from(["ListTables", "ListGames"]), size=numbers, token=texts)
    def list_some(self, method, size, token):
        self.call(method, page_size=size, page_token=token)

    @rule(game=texts)
    def get_game(self, game):
        self.call("GetGame", game_id=game)

    @rule(who=who, after=numbers)
    def watch(self, who, after):
        async def first_response():
            call = self.rig.call("Watch", token=self.token(who), after_event=after)
            await call.read()
            call.cancel()

        self.send(first_response)

    @rule(who=who, prompt=numbers, move=moves)
    def play(self, who, prompt, move):
        async def until_refused():
            watch, act = {"token": self.token(who)}, {"prompt_id": prompt, "move": move}
            call = self.rig.stub.Play()
            await call.write(pb.PlayRequest(watch=watch))
            if (await call.read()).view.phase != pb.PHASE_FINISHED:
                await call.write(pb.PlayRequest(act=act))
            call.cancel()

        self.send(until_refused, may_change=True)  # Connecting is a change.

    @rule(method=st.sampled_from(sorted(SERVICE.methods_by_name)), data=st.binary(max_size=20))
    def send_bytes(self, method, data):
        async def first_response():
            call = self.rig.channel.unary_stream(f"/{SERVICE.full_name}/{method}")(data)
            await call.read()

        self.send(first_response)

    @rule()
    def restart(self):
        self.rig.registry.close(Refusal(pb.REASON_SERVER_STOPPING, "Stopping."))
        assert not self.rig.metrics.refusals["SERVER_FAULT"]
        before = self.all_views()

        async def start_and_look():
            await self.rig.start(max_tables=4)
            return self.all_views()

        assert RUNNER.run(start_and_look()) == before


TestAnyRequests = AnyRequests.TestCase
TestAnyRequests.settings = settings(
    max_examples=20,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
