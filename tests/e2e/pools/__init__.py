"""Pools on 127.0.0.1 that a test can script. They share no protocol code with the miner.
Most get their hashes from `sluice hash --cpu`, which other tests hold to known answers."""
