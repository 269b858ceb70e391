import pytest

from proofs.catalogue import sections

STATEMENTS = [statement for section in sections() for statement in section.statements]


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_each_statement_gets_the_verdict_expected(statement):
    verdict = statement.verdict()
    assert verdict.status == statement.expected, str(verdict)
