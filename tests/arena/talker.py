"""An outside bot that speaks, and does not deal until its offer has an answer."""

import asyncio
import os

from elf import v1 as pb
from elf_sdk import Connection


async def main():
    async with Connection(os.environ["ELF_ADDRESS"]) as server:
        seat = await server.join(os.environ["ELF_NAME"], os.environ["ELF_TABLE"], ready=True)
        async for response in seat.follow(only_prompts=True, offers=True):
            view = response.view
            if not view.prompt.id:
                continue
            if view.phase == pb.PHASE_PREDICT:
                await seat.say("the password is owl")
            if view.phase == pb.PHASE_DEAL and not view.offers:
                await seat.make_offer(
                    view.round, pb.Offer(give={"award_to": {}}, ask={"stay_out": {}})
                )
            elif view.phase != pb.PHASE_DEAL or view.offers[0].state != pb.OFFER_STATE_OPEN:
                await seat.act(view.prompt.id, view.prompt.default_move)


asyncio.run(main())
