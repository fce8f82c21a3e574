"""Whether some of a puzzle's rules can hold together. Shrinking a proof asks this again and again."""

from sapper.solver.kernel.compiling import entry
from sapper.solver.kernel.counting import count
from sapper.solver.kernel.structs import Ints
from sapper.solver.kernel.workspace import NO_TOTAL, Workspace


@entry
def count_subset(
    work: Workspace,
    cell_count: int,
    starts: Ints,
    cells: Ints,
    needs: Ints,
    total: int,
    chosen: Ints,
    effort: int,
) -> int:
    """Cells past the last one used are left spare, so early rules cost little however large the puzzle."""
    question, links, used = work.question, 0, 0
    for slot in range(len(chosen)):
        rule = chosen[slot]
        for cell in cells[starts[rule] : starts[rule + 1]]:
            question.cells[links] = cell
            links, used = links + 1, max(used, cell + 1)
        question.starts[slot + 1], question.needs[slot] = links, needs[rule]
    question.cell_count, question.rule_count = used, len(chosen)
    question.spare_count = 0 if total == NO_TOTAL else cell_count - used
    question.total, question.density = total, 0.5
    return count(work, effort)
