"""usage: responder.py PORT RATE GAIN (first TAU | second ZETA OMEGA)

A web server whose latency follows its load as a known linear system does. It
starts in steady state at RATE requests a second, at 20 ms, and GAIN is in ms for each
request a second. It measures the load from the request arrival times.
"""

import asyncio
import sys

STEP_SECONDS = 0.001


class LinearSystem:
    def __init__(self, rate: float, gain: float, order: str, *constants: str) -> None:
        self.rate, self.gain, self.order = rate, gain, order
        self.constants = [float(text) for text in constants]
        self.level = self.slope = 0.0
        self.time: float | None = None

    def record_arrival(self, now: float) -> float:
        """Each arrival is an impulse. Returns its latency in seconds."""
        elapsed, self.time = now - (self.time or now - 1 / self.rate), now
        step_count = int(elapsed / STEP_SECONDS) + 1
        for _ in range(step_count):
            self.advance_state(elapsed / step_count, -self.rate * elapsed / step_count)
        self.advance_state(0, 1)
        return (20 + self.gain * self.level) / 1000

    def advance_state(self, seconds: float, arrivals: float) -> None:
        if self.order == "first":
            self.level += (arrivals - self.level * seconds) / self.constants[0]
        else:
            zeta, omega = self.constants
            self.slope += omega**2 * (arrivals - self.level * seconds) - 2 * zeta * omega * self.slope * seconds
            self.level += self.slope * seconds


async def main(port: str, rate: str, gain: str, *model_arguments: str) -> None:
    loop = asyncio.get_running_loop()
    system = LinearSystem(float(rate), float(gain), *model_arguments)

    class HttpProtocol(asyncio.Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:
            self.transport = transport

        def data_received(self, _: bytes) -> None:
            loop.call_later(
                system.record_arrival(loop.time()), self.transport.write, b"HTTP/1.1 204 No Content\r\n\r\n"
            )

    await (await loop.create_server(HttpProtocol, "127.0.0.1", int(port), backlog=4096)).serve_forever()


asyncio.run(main(*sys.argv[1:]))
