"""Finds a kernel's hot loop in its assembly, for any of the makers' instruction sets."""
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

TURNS = 8  # Assumed of every loop, since nothing is run.


@dataclass(frozen=True)
class Syntax:
    """Regular expressions. A branch's first group is the label that it goes to."""
    label: str
    instruction: str
    branch: str
    never_falls_through: str
    end: str
    spill: str


@dataclass
class Block:
    lines: list[str] = field(default_factory=list)
    successors: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Counts:
    instructions: int
    in_hot_loop: int  # With the loops inside it. An unrolled kernel is all hot.
    spills_in_hot_loop: int


def blocks_of(text: str, syntax: Syntax) -> list[Block]:
    blocks = [Block()]
    labelled = {}
    for line in text.splitlines():
        if label := re.match(syntax.label, line):
            labelled[label[1]] = len(blocks)
            blocks.append(Block())
        elif re.match(syntax.instruction, line):
            blocks[-1].lines.append(line)
            if re.search(syntax.branch, line) or re.search(syntax.never_falls_through, line):
                blocks.append(Block())
    for number, block in enumerate(blocks):
        last = "".join(block.lines[-1:])
        if (branch := re.search(syntax.branch, last)) and branch[1] in labelled:
            block.successors.add(labelled[branch[1]])
        if not re.search(syntax.never_falls_through, last) and number + 1 < len(blocks):
            block.successors.add(number + 1)
    return blocks


def reached(edges: list[set[int]], starts: Iterable[int], avoiding: int) -> set[int]:
    seen = {avoiding}
    waiting = list(starts)
    while waiting:
        if (block := waiting.pop()) not in seen:
            seen.add(block)
            waiting += edges[block]
    return seen - {avoiding}


def loops_of(blocks: list[Block]) -> dict[int, set[int]]:
    """A loop is what leads back to a block that cannot be avoided on the way there: its head."""
    forward = [block.successors for block in blocks]
    live = reached(forward, [0], -1)
    backward: list[set[int]] = [set() for _ in blocks]
    for number in live:
        for successor in forward[number]:
            backward[successor].add(number)
    heads = [head for head in sorted(live) if len(backward[head]) > 1]
    latches = {head: backward[head] - reached(forward, [0], head) for head in heads}
    return {head: reached(backward, latches[head], head) | {head} for head in heads if latches[head]}


def size_of(part: set[int], blocks: list[Block]) -> int:
    return sum(len(blocks[it].lines) for it in part)


def is_rare(head: int, loops: dict[int, set[int]], blocks: list[Block], syntax: Syntax) -> bool:
    """It follows a longer loop, after which the kernel may end without it, as after a sieve."""
    forward = [block.successors for block in blocks]
    ends = {number for number, block in enumerate(blocks) if re.search(syntax.end, "\n".join(block.lines))}
    return any(size_of(other, blocks) > size_of(loops[head], blocks) and head not in other
               and head in reached(forward, other, -1) and ends & reached(forward, other, head)
               for other in loops.values())


def count(text: str, syntax: Syntax) -> Counts:
    """The hot loop is the outermost one whose instructions, with its inner loops', would run most often."""
    blocks = blocks_of(text, syntax)
    every_loop = loops_of(blocks)
    loops = [loop for head, loop in every_loop.items() if not is_rare(head, every_loop, blocks, syntax)]

    def weight(part: set[int]) -> int:
        return int(sum(len(blocks[it].lines) * TURNS**sum(it in loop for loop in loops) for it in part))

    everything = set(range(len(blocks)))
    hottest = max(loops, key=weight, default=everything)
    if weight(hottest) < weight(everything.difference(*loops)):
        hottest = everything
    hot = [line for number in hottest for line in blocks[number].lines]
    return Counts(size_of(everything, blocks), len(hot),
                  sum(bool(re.search(syntax.spill, line)) for line in hot))
