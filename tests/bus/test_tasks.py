import asyncio

from dixit_bus.runtime.tasks import Tasks


async def test_a_timer_that_outlives_its_service_starts_no_work():
    tasks, done = Tasks(), []

    async def work():
        done.append(True)

    await tasks.start(work())
    await tasks.aclose()
    await asyncio.wait([tasks.start(work())])
    assert done == [True]
