# RUN: %{pytest}
"""Every link of the manual resolves to a page and a heading, and every page is linked."""

import re

from conftest import SOURCE

PAGES = [SOURCE / "README.md", *SOURCE.glob("docs/**/*.md")]


def extract_links(page):
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)):
        name, _, anchor = link.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def extract_anchors(page):
    return {
        re.sub(r"[^-\w ]", "", title.lower()).replace(" ", "-")
        for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)
    }


def test_link_targets_exist():
    assert not [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in extract_links(page)
        if not target.exists() or (anchor and anchor not in extract_anchors(target))
    ]


def test_readme_links_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in extract_links(PAGES[0])}
