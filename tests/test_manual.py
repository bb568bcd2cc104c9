import re
import shlex

import pytest


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        "README",
        *[
            f"docs/{name}"
            for name in ("buildings", "commands", "comparison", "deployment", "studies")
        ],
    ],
)
def test_the_commands_in_the_manual_run(genz, root, tmp_path, page):
    (tmp_path / "examples").symlink_to(root / "examples")
    lines = [line for block in blocks_of(root / f"{page}.md", "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("./genz")]
    assert commands
    for command in commands:
        if command[:2] == ["study", "smoke"] and page != "README":
            continue
        assert genz(*command).stdout


@pytest.mark.parametrize("page", ["python", "own-policy", "own-world", "deployment", "buildings"])
def test_the_python_in_the_manual_runs(root, tmp_path, monkeypatch, page):
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks_of(root / f"docs/{page}.md", "python"):
        exec(block, names)
    assert "genz" in names


def test_the_manuals_links_lead_somewhere(root):
    pages = [root / "README.md", *root.glob("docs/*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\((.*?)\)", page.read_text())
    ]
    assert len(links) > 50
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert link.startswith("https:") or target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], (
                link
            )


def test_the_files_in_the_manual_are_read(genz, root, tmp_path):
    worlds = [
        block
        for page in ("worlds", "own-world", "buildings")
        for block in blocks_of(root / f"docs/{page}.md", "toml")
    ]
    assert len(worlds) == 5
    for text in worlds:
        (tmp_path / "world.toml").write_text(text)
        assert "automaton" in genz("explain", "true", "--world", "world.toml").stdout

    (tmp_path / "suite.txt").write_text(*blocks_of(root / "docs/commands.md", "text"))
    assert "errands" in genz("eval", "suite.txt", "--episodes", 10).stdout
    (tmp_path / "study.toml").write_text(*blocks_of(root / "docs/studies.md", "toml"))
    assert "DeepLTL, wide" in genz("study", "study.toml", "--out", "out").stdout


def test_the_cookbooks_missions_are_carried_out(genz, root):
    cookbook = (root / "docs/formulas.md").read_text().split("## Cookbook")[1].split("##")[0]
    formulas = re.findall(r"\| `(.*)` \|", cookbook)
    assert len(formulas) > 10
    for formula in formulas:
        result = genz.json("run", formula.replace("\\|", "|"), "--episodes", 100)
        assert result["violation"] <= 0.02, formula
        assert result["visits"] >= 3 if result["success"] is None else result["success"] >= 0.97, (
            formula
        )
