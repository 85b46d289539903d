"""Twenty failovers in every dialect. It takes a few minutes."""
import test_failover
from dialects import DIALECTS


class Failover(test_failover.Failover):
    rounds = dict.fromkeys(DIALECTS, 20)
