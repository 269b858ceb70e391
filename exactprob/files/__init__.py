"""Tables, network formats and saved results."""

from exactprob.files.counts import read_counts
from exactprob.files.networks import read_network, write_network
from exactprob.files.saving import load, save
from exactprob.files.two_way import read_channel, read_table

__all__ = [
    "load",
    "read_channel",
    "read_counts",
    "read_network",
    "read_table",
    "save",
    "write_network",
]
