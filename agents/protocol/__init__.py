"""Bytes to percepts, commands to bytes, and the asyncio UDP clients."""
