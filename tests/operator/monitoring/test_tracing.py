import asyncio
from contextlib import closing

from aiohttp import web
from aiohttp.test_utils import TestServer
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from dixit_client import Client
from dixit_schemas.ids import key_of
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


async def test_one_trace_follows_the_last_vote_through_four_processes(nats, tmp_path):
    spans, sent = [], bytearray()

    async def collect(request):
        sent.extend(body := await request.read())
        for part in ExportTraceServiceRequest.FromString(body).resource_spans:
            [service] = [
                a.value.string_value for a in part.resource.attributes if a.key == "service.name"
            ]
            spans.extend((service, span) for scope in part.scope_spans for span in scope.spans)
        return web.Response()

    def scored():
        """Each span of that trace, with its parent's name."""
        traces = {span.trace_id for _, span in spans if span.name == "RoundScored"}
        whole = [(service, span) for service, span in spans if span.trace_id in traces]
        names = {span.span_id: span.name for _, span in whole}
        return {(service, span.name, names.get(span.parent_span_id)) for service, span in whole}

    app = web.Application()
    app.router.add_post("/v1/traces", collect)
    async with TestServer(app) as collector:
        variables = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": collector.make_url(""),
            "OTEL_BSP_SCHEDULE_DELAY": 50,
        }
        with closing(Stack(nats, tmp_path, **variables)) as host:
            await asyncio.to_thread(host.wait_until_ready)
            async with Client.http(host.url, patience=PATIENCE) as client:
                party = await Party.seat(client)
                await party.play_until("clue", round=2)
                cards = [card.id for card in (await client.deck()).cards]
            expected = {
                ("dixit-gateway", "CastVote", None),
                ("dixit-game", "VoteCast", "CastVote"),
                ("dixit-scoring", "RoundScored", "VoteCast"),
                ("dixit-deck", "CardsDealt", "VoteCast"),
                ("dixit-game", "RoundStarted", "VoteCast"),
            }
            await eventually(lambda: scored() >= expected)
    assert scored() == expected
    tokens = [party.owner, *party.tokens.values()]
    for secret in party.game, "clue 1", *tokens, *map(key_of, tokens), *cards:
        assert secret.encode() not in sent
