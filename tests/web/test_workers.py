import asyncio

from examples.web.workers import Workers
from tests.web.jobs import die_once


def test_a_job_is_done_again_if_its_worker_dies(tmp_path):
    async def run():
        workers = Workers()
        async with workers.lifespan(None):
            return await workers.run(die_once, tmp_path / "died")

    assert asyncio.run(run()) == "done"
