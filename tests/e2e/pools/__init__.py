"""Pools on 127.0.0.1 that a test can script. They share no protocol code with the miner."""
