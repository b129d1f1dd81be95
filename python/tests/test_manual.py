import doctest


def test_the_manual_prints_what_it_shows(checkout):
    page = str(checkout / "docs/python.md")
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert attempted > 0 and failed == 0
