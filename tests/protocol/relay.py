"""A lossy network on loopback, between agents and a server that gives each a private port."""

import asyncio
import functools
import random
import socket

HOST = "127.0.0.1"
LOSS_PROBABILITY = DUPLICATE_PROBABILITY = DELAY_PROBABILITY = 0.05
MAX_DELAY_SECONDS = 0.15  # later than the next cycle's messages


class Relay:
    """Each port of the server gets a proxy socket here, and so does each agent's socket."""

    def __init__(self, seed=0):
        self.rng, self.proxies, self.lost_count = random.Random(seed), {}, 0

    def get_proxy(self, address):
        if address not in self.proxies:
            self.proxies[address] = proxy = socket.socket(type=socket.SOCK_DGRAM)
            proxy.bind((HOST, 0))
            asyncio.get_running_loop().add_reader(proxy, self._forward, proxy, address)
        return self.proxies[address]

    def get_proxy_port(self, port):
        return self.get_proxy((HOST, port)).getsockname()[1]

    def close(self):
        for proxy in self.proxies.values():
            asyncio.get_running_loop().remove_reader(proxy)
            proxy.close()

    def _forward(self, proxy, address):
        datagram, sender = proxy.recvfrom(8192)
        send = functools.partial(self._send, self.get_proxy(sender), datagram, address)
        if self.rng.random() < LOSS_PROBABILITY:
            self.lost_count += 1
            return
        for _ in range(1 + (self.rng.random() < DUPLICATE_PROBABILITY)):
            if self.rng.random() < DELAY_PROBABILITY:
                asyncio.get_running_loop().call_later(self.rng.uniform(0, MAX_DELAY_SECONDS), send)
            else:
                send()

    @staticmethod
    def _send(proxy, datagram, address):
        if proxy.fileno() >= 0:
            proxy.sendto(datagram, address)
